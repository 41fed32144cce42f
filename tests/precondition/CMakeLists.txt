kola_add_tests(kola_tests factorization_test.cpp fill_test.cpp smoother_test.cpp)
