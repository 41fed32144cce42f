cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES C)

find_package(Kola REQUIRED)
add_executable(user user.c)
set_target_properties(user PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(user PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(user PRIVATE kola::c)
