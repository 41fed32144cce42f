kola_add_tests(kola_tests multigrid_choice_test.cpp profiling_test.cpp sequence_test.cpp solver_test.cpp)
kola_add_tests(kola_host_tests upkeep_test.cpp)
