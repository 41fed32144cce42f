kola_add_tests(kola_tests multigrid_choice_test.cpp profiling_test.cpp solver_test.cpp)
