kola_add_tests(kola_tests vector_test.cpp)
