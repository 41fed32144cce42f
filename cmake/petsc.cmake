# Finds PETSc through pkg-config, also under PETSC_DIR and PETSC_ARCH. Defines kola::petsc_itself.

find_package(PkgConfig QUIET)
set(kola_petsc_found OFF)
if(PkgConfig_FOUND AND KOLA_WITH_C AND MPI_CXX_FOUND AND (PROJECT_IS_TOP_LEVEL OR KOLA_WITH_PETSC))
  set(kola_prefixes ${CMAKE_PREFIX_PATH})
  if(DEFINED ENV{PETSC_DIR})
    list(PREPEND CMAKE_PREFIX_PATH "$ENV{PETSC_DIR}/$ENV{PETSC_ARCH}")
  endif()
  pkg_search_module(KOLA_PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18 petsc>=3.18)
  set(CMAKE_PREFIX_PATH ${kola_prefixes})
endif()

# PETSc's headers refuse any MPI but their own, and Kola lacks some of its scalars.
if(TARGET PkgConfig::KOLA_PETSC)
  add_library(kola::petsc_itself INTERFACE IMPORTED GLOBAL)
  target_link_libraries(kola::petsc_itself INTERFACE PkgConfig::KOLA_PETSC MPI::MPI_CXX)
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_LIBRARIES kola::petsc_itself)
  check_cxx_source_compiles("#include <petsc/private/kspimpl.h>
                             static_assert(sizeof(PetscReal) == sizeof(double) || sizeof(PetscScalar) == sizeof(float));
                             int main() { return PetscFinalize(); }" KOLA_PETSC_SUITS_MPI)
  cmake_pop_check_state()
  if(KOLA_PETSC_SUITS_MPI)
    set(kola_petsc_found ON)
  endif()
endif()

option(KOLA_WITH_PETSC "Build the plug-in for PETSc" ${kola_petsc_found})
if(KOLA_WITH_PETSC AND NOT kola_petsc_found)
  unset(KOLA_PETSC_SUITS_MPI CACHE)
  message(FATAL_ERROR "KOLA_WITH_PETSC is on, but needs KOLA_WITH_C, pkg-config, and PETSc 3.18 or newer with Kola's MPI. "
                      "Set PETSC_DIR and PETSC_ARCH, and name PETSc's MPI with -DMPI_CXX_COMPILER=<mpicxx>.")
endif()
