kola_add_tests(kola_tests hard_systems_test.cpp multigrid_choice_test.cpp profiling_test.cpp property_test.cpp
                          sequence_test.cpp solver_test.cpp)
kola_add_tests(kola_host_tests plan_test.cpp upkeep_test.cpp)
