cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES Fortran)

if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-std=f2008 -Wall -Wextra -Werror -fcheck=all)
endif()
find_package(Kola REQUIRED)
add_executable(user user.f90)
target_link_libraries(user PRIVATE kola::fortran)
