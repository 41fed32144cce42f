kola_add_tests(kola_tests device_test.cpp)
