# Checks that Kokkos and the CUDA toolkit can build Kola, and learns what cuSPARSE offers.

# Lambdas are an option until Kokkos 4.1, and only nvcc needs it.
kola_find_kokkos_settings(kola_settings_file)
if(kola_settings_file AND NOT Kokkos_CXX_COMPILER_ID STREQUAL "Clang"
   AND NOT CMAKE_CXX_FLAGS MATCHES "extended-lambda")
  file(READ ${kola_settings_file} kola_settings)
  if(kola_settings MATCHES "#define KOKKOS_VERSION +(3|400)"
     AND NOT kola_settings MATCHES "#define KOKKOS_ENABLE_CUDA_LAMBDA")
    message(FATAL_ERROR "Kola's kernels are lambdas, but the Kokkos in ${Kokkos_DIR} is built without them. Build it "
                        "with -DKokkos_ENABLE_CUDA_LAMBDA=ON, or name another with -DKokkos_ROOT=<prefix>.")
  endif()
endif()

find_package(CUDAToolkit 12 REQUIRED)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CUDA_RUNTIME_LIBRARY STREQUAL "Static")  # Kokkos always names the shared one
  set_target_properties(CUDA::cudart PROPERTIES IMPORTED_LOCATION ${CUDA_cudart_static_LIBRARY})
endif()

option(KOLA_WITH_CUSPARSE "Offer cuSPARSE's kernels beside Kola's own" ON)
if(KOLA_WIDE_OFFSETS)
  set(KOLA_WITH_CUSPARSE OFF)
endif()

if(KOLA_WITH_CUSPARSE)
  # NVIDIA means to remove these, and has named no version. The answer is kept for each toolkit apart.
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_DEFINITIONS -DDISABLE_CUSPARSE_DEPRECATED)
  set(CMAKE_REQUIRED_LIBRARIES CUDA::cusparse)
  string(MAKE_C_IDENTIFIER "KOLA_CUSPARSE_FACTORS_IN_${CUDAToolkit_VERSION}" kola_answer)
  check_cxx_source_compiles("#include <cusparse.h>
                             int main() { return sizeof(&cusparseDcsric02) + sizeof(&cusparseDcsrilu02); }"
                            ${kola_answer})
  cmake_pop_check_state()
  if(${kola_answer})
    set(KOLA_WITH_CUSPARSE_FACTORS ON)
  else()
    message(STATUS "Kola: this cuSPARSE has no incomplete factorisations, so it serves products only")
  endif()
endif()
