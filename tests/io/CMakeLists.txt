kola_add_tests(kola_host_tests file_format_test.cpp read_test.cpp signal_test.cpp table_test.cpp write_test.cpp)
