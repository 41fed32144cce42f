kola_add_tests(kola_tests matrix_input_test.cpp product_test.cpp sparse_matrix_test.cpp vector_test.cpp)
