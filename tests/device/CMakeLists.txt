kola_add_tests(kola_tests arena_test.cpp device_test.cpp)
