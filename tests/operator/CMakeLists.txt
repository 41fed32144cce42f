kola_add_tests(kola_tests roles_test.cpp sparse_matrix_test.cpp)
