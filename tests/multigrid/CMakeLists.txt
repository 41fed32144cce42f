kola_add_tests(kola_host_tests summary_test.cpp)
kola_add_tests(kola_tests aggregates_test.cpp auxiliary_test.cpp bases_test.cpp cases_test.cpp choices_test.cpp cycle_test.cpp generalized_inverse_test.cpp
                          iterations_test.cpp near_nullspace_test.cpp numbering_test.cpp refresh_test.cpp setup_test.cpp)
