kola_add_tests(kola_host_tests read_test.cpp signal_test.cpp write_test.cpp)
