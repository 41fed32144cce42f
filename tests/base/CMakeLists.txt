kola_add_tests(kola_host_tests error_test.cpp)
