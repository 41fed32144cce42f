# Meets a mock of another Kokkos, before or after Kola. Configuring must fail.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

set(other ${PROJECT_BINARY_DIR}/other)
file(WRITE ${other}/KokkosCore_config.h "#define KOKKOS_VERSION 1\n")
file(WRITE ${other}/libkokkoscore.a "")
add_library(framework INTERFACE IMPORTED)
target_link_libraries(framework INTERFACE ${other}/libkokkoscore.a)

if(ORDER STREQUAL "before")
  add_library(Kokkos::kokkos ALIAS framework)
  set(Kokkos_DIR ${other})
  set(Kokkos_INCLUDE_DIRS ${other})
endif()
find_package(Kola REQUIRED)

add_library(physics STATIC ../cpp/user.cpp)
target_link_libraries(physics PRIVATE kola::kola)
add_executable(user ../cpp/user.cpp)
target_link_libraries(user PRIVATE physics framework)
