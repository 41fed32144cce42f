kola_add_tests(kola_tests profiling_test.cpp solver_test.cpp)
