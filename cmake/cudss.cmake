# Finds the header of cuDSS 1, and the shared library that Kola loads at run time. Its wheel has them in nvidia/cu13.

set(kola_cudss_found OFF)
if(KOLA_WITH_CUDA)
  set(wheel nvidia/cu${CUDAToolkit_VERSION_MAJOR})
  find_path(KOLA_CUDSS_INCLUDE_DIR cudss_data_types.h HINTS ${cudss_ROOT} ENV cudss_ROOT
            PATH_SUFFIXES include ${wheel}/include)
  find_library(KOLA_CUDSS_LIBRARY libcudss.so.1 HINTS ${cudss_ROOT} ENV cudss_ROOT PATH_SUFFIXES lib lib64 ${wheel}/lib)
  if(KOLA_CUDSS_INCLUDE_DIR AND KOLA_CUDSS_LIBRARY)
    set(kola_cudss_found ON)
  endif()
endif()

option(KOLA_WITH_CUDSS "Have cuDSS factorise for the direct solve" ${kola_cudss_found})
if(KOLA_WITH_CUDSS AND NOT kola_cudss_found)
  message(FATAL_ERROR "KOLA_WITH_CUDSS is on, but needs the cuda back end and cuDSS 1. Name its prefix with "
                      "-Dcudss_ROOT=<prefix>.")
endif()
