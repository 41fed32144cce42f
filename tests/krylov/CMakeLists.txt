kola_add_tests(kola_tests history_test.cpp method_test.cpp minres_test.cpp nullspace_test.cpp
                          penalty_test.cpp verdict_test.cpp)
kola_add_tests(kola_host_tests stagnation_detector_test.cpp)
