# Finds Kokkos, and learns the back end from it. Defines kola::kokkos and kola_find_kokkos_kernels().
include(${CMAKE_CURRENT_LIST_DIR}/import.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/one_kokkos.cmake)

# A project that adds Kola as a subdirectory may have found or built its Kokkos already.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos QUIET HINTS ${kola_cached_kokkos})
endif()
if(NOT TARGET Kokkos::kokkos)
  message(FATAL_ERROR "Kola needs Kokkos 3.4 or newer. Name yours with -DKokkos_ROOT=<prefix>, "
                      "or run contrib/quickstart, which installs one.")
endif()

set(KOLA_WITH_CUDA OFF)
if(Kokkos_ENABLE_CUDA)
  set(kola_found_backend cuda)
  set(KOLA_WITH_CUDA ON)
elseif(Kokkos_ENABLE_OPENMP)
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
set(KOLA_WITH_CUSPARSE_FACTORS OFF)
if(KOLA_WITH_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
endif()

kola_import(kola::kokkos Kokkos Kokkos::kokkos)
kola_kokkoses_of(kola::kokkos kola_kokkos_library)

# A shared library can take in a static Kokkos only if that is position-independent, which by default it is not.
set(kola_kokkos_is_pic ON)
if(kola_kokkos_library MATCHES "\\.a$")
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared -Wl,--whole-archive,${kola_kokkos_library},--no-whole-archive)
  check_cxx_source_compiles("int main() {}" KOLA_KOKKOS_IS_PIC)
  cmake_pop_check_state()
  set(kola_kokkos_is_pic ${KOLA_KOKKOS_IS_PIC})
elseif(TARGET kokkoscore)
  get_target_property(kola_kokkos_is_pic kokkoscore POSITION_INDEPENDENT_CODE)
endif()

# Defines kola::kokkos_kernels if a Kokkos Kernels is installed beside that Kokkos.
macro(kola_find_kokkos_kernels)
  find_package(KokkosKernels QUIET NO_DEFAULT_PATH PATHS "${Kokkos_DIR}/.." ${KokkosKernels_ROOT})
  if(KokkosKernels_FOUND)
    kola_import(kola::kokkos_kernels KokkosKernels Kokkos::kokkoskernels)
  endif()
endmacro()
