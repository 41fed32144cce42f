kola_add_tests(kola_tests method_test.cpp penalty_test.cpp verdict_test.cpp)
