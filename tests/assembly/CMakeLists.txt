kola_add_tests(kola_tests assembler_test.cpp constraints_test.cpp dirichlet_test.cpp)
