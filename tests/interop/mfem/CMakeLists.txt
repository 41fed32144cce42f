# Configured apart, as examples/mfem is.
cmake_minimum_required(VERSION 3.21)
project(KolaMfemTests LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Werror)
enable_testing()

find_package(GTest REQUIRED)
add_subdirectory(../../../examples/mfem example)
add_executable(mfem_tests solver_test.cpp)
target_link_libraries(mfem_tests PRIVATE with_mfem GTest::gtest)

add_test(NAME interop.mfem_on_1 COMMAND mfem_tests)
add_test(NAME interop.mfem_on_2 COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mfem_tests>)
add_test(NAME examples.mfem_elasticity COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mfem_elasticity>)
set_tests_properties(interop.mfem_on_1 interop.mfem_on_2 examples.mfem_elasticity PROPERTIES TIMEOUT 600)
