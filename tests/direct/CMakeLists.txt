kola_add_tests(kola_host_tests host_solver_test.cpp)
kola_add_tests(kola_tests direct_test.cpp)
