kola_add_tests(kola_tests schur_test.cpp)
