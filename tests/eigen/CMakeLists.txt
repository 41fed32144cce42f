kola_add_tests(kola_tests modes_test.cpp)
