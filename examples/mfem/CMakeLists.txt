# A project of its own, as MFEM may have another MPI than the rest of a build. It needs a parallel MFEM.
#   cmake -S examples/mfem -B build/mfem -DKola_ROOT=<prefix> -DMFEM_ROOT=<prefix>
cmake_minimum_required(VERSION 3.21)
project(KolaWithMfem LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

list(PREPEND CMAKE_PREFIX_PATH ${MFEM_ROOT})
find_package(Kola REQUIRED COMPONENTS c)
find_path(MFEM_INCLUDE_DIR mfem.hpp REQUIRED)
find_library(MFEM_LIBRARY mfem REQUIRED)
find_library(HYPRE_LIBRARY HYPRE REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)

add_library(with_mfem INTERFACE)
target_include_directories(with_mfem SYSTEM INTERFACE ${MFEM_INCLUDE_DIR})
target_link_libraries(with_mfem INTERFACE kola::c ${MFEM_LIBRARY} ${HYPRE_LIBRARY} MPI::MPI_CXX)

add_executable(mfem_elasticity elasticity.cpp)
target_link_libraries(mfem_elasticity PRIVATE with_mfem)
