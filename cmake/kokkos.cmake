# Finds Kokkos, and learns the back end from it. Defines kola_kokkos and kola_find_kokkos_kernels().

find_package(Kokkos QUIET HINTS ${kola_cached_kokkos})
if(NOT Kokkos_FOUND)
  message(FATAL_ERROR "Kola needs Kokkos 3.4 or newer. Name yours with -DKokkos_ROOT=<prefix>, "
                      "or run contrib/quickstart, which installs one.")
endif()

set(KOLA_WITH_CUDA OFF)
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(kola_found_backend cuda)
  set(KOLA_WITH_CUDA ON)
elseif("OPENMP" IN_LIST Kokkos_DEVICES)
  set(kola_found_backend openmp)
else()
  set(kola_found_backend cpu)
endif()
if(KOLA_BACKEND AND NOT KOLA_BACKEND STREQUAL kola_found_backend)
  set(kola_wrong_kokkos "${Kokkos_DIR}")
  unset(Kokkos_DIR CACHE)
  message(FATAL_ERROR "The ${KOLA_BACKEND} back end was asked for, but the Kokkos in ${kola_wrong_kokkos} is built for "
                      "${kola_found_backend}. Name another with -DKokkos_ROOT=<prefix>, or run "
                      "KOLA_BACKEND=${KOLA_BACKEND} contrib/quickstart, which builds one.")
endif()
message(STATUS "Kola: ${kola_found_backend} back end, with the Kokkos in ${Kokkos_DIR}")

set(KOLA_WITH_CUSPARSE OFF)
if(KOLA_WITH_CUDA)
  find_package(CUDAToolkit REQUIRED)
  if(NOT KOLA_WIDE_OFFSETS)
    set(KOLA_WITH_CUSPARSE ON)
  endif()
endif()

# Trilinos 13 describes its packages by variables; its targets are absent or name missing folders.
function(kola_import name package target)
  add_library(${name} INTERFACE)
  if(TARGET trilinos_kokkoscore)
    target_include_directories(${name} SYSTEM INTERFACE ${${package}_INCLUDE_DIRS})
    target_link_libraries(${name} INTERFACE ${${package}_LIBRARIES})
    set_property(TARGET ${${package}_LIBRARIES} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
  else()
    target_link_libraries(${name} INTERFACE ${target})
  endif()
endfunction()

kola_import(kola_kokkos Kokkos Kokkos::kokkos)

# Defines kola_kokkos_kernels if a Kokkos Kernels is installed beside that Kokkos.
macro(kola_find_kokkos_kernels)
  find_package(KokkosKernels QUIET NO_DEFAULT_PATH PATHS "${Kokkos_DIR}/.." ${KokkosKernels_ROOT})
  if(KokkosKernels_FOUND AND NOT TARGET kola_kokkos_kernels)
    kola_import(kola_kokkos_kernels KokkosKernels Kokkos::kokkoskernels)
  endif()
endmacro()
