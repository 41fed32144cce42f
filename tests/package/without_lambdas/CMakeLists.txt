# Gives Kola a mock of Kokkos 3 for CUDA, with its default options. Configuring must fail.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES CXX)

set(Kokkos_DIR ${PROJECT_BINARY_DIR}/kokkos)
set(Kokkos_INCLUDE_DIRS ${Kokkos_DIR})
set(Kokkos_ENABLE_CUDA ON)
file(WRITE ${Kokkos_DIR}/KokkosCore_config.h
     "#define KOKKOS_VERSION 30702\n#define KOKKOS_ENABLE_CUDA\n/* #undef KOKKOS_ENABLE_CUDA_LAMBDA */\n")
add_library(Kokkos::kokkos INTERFACE IMPORTED)

add_subdirectory(${KOLA_FOLDER} kola)
