# Runs before project(): picks the compiler that the wanted back end needs.

set(KOLA_BACKEND "" CACHE STRING "cpu, openmp, cuda, hip or sycl; empty takes whichever Kokkos is found")

# contrib/quickstart and contrib/check leave a Kokkos and a Teuchos here. A user's own come first in every search.
if(DEFINED ENV{KOLA_CACHE})
  set(kola_cache "$ENV{KOLA_CACHE}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(kola_cache "$ENV{XDG_CACHE_HOME}/kola")
else()
  set(kola_cache "$ENV{HOME}/.cache/kola")
endif()
set(kola_cached_kokkos "")
set(kola_cached_teuchos "")
if(KOLA_BACKEND)
  file(GLOB kola_cached_kokkos "${kola_cache}/kokkos-3.4-${KOLA_BACKEND}*")
endif()
if(KOLA_BACKEND MATCHES "^(openmp|cuda)$")
  set(kola_cached_teuchos "${kola_cache}/teuchos-13.2")
endif()

if(KOLA_BACKEND STREQUAL "cuda" AND NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(KOLA_NVCC_WRAPPER nvcc_wrapper
               HINTS ${Kokkos_ROOT} ENV Kokkos_ROOT ${kola_cached_kokkos} PATH_SUFFIXES bin)
  if(KOLA_NVCC_WRAPPER)
    set(CMAKE_CXX_COMPILER "${KOLA_NVCC_WRAPPER}" CACHE FILEPATH "C++ compiler")
  endif()
endif()
