kola_add_tests(kola_tests factorization_test.cpp fill_test.cpp red_black_test.cpp smoother_test.cpp)
