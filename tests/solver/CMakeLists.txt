kola_add_tests(kola_tests cause_test.cpp fixed_rows_test.cpp hard_systems_test.cpp multigrid_choice_test.cpp
                          nesting_test.cpp planning_test.cpp profiling_test.cpp property_test.cpp sequence_test.cpp
                          singular_test.cpp solver_test.cpp stiff_rows_test.cpp verdict_property_test.cpp
                          load_cases_test.cpp operator_solver_test.cpp transposed_test.cpp)
kola_add_tests(kola_host_tests ladder_test.cpp upkeep_test.cpp)
