# Finds the CUDA toolkit, and learns what its cuSPARSE offers.
find_package(CUDAToolkit 12 REQUIRED)

if(NOT KOLA_WIDE_OFFSETS)
  set(KOLA_WITH_CUSPARSE ON)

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
