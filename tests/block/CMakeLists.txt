kola_add_tests(kola_tests constraints_test.cpp flow_test.cpp schur_test.cpp split_test.cpp)
