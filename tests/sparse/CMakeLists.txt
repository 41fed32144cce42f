kola_add_tests(kola_tests block_product_test.cpp matrix_input_test.cpp product_test.cpp sum_and_submatrix_test.cpp
                          vector_product_test.cpp)

# nvcc takes minutes over SpGEMM.
set(kola_spgemm_is_cheap ON)
if(KOLA_WITH_CUDA)
  set(kola_spgemm_is_cheap OFF)
endif()
option(KOLA_TEST_SPGEMM "Test sparse products against Kokkos Kernels, if it is found" ${kola_spgemm_is_cheap})
if(KOLA_TEST_SPGEMM)
  kola_find_kokkos_kernels()
  if(KokkosKernels_FOUND)
    kola_add_tests(kola_tests spgemm_test.cpp)
    target_link_libraries(kola_tests PRIVATE kola::kokkos_kernels)
    set_source_files_properties(spgemm_test.cpp TARGET_DIRECTORY kola_tests PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endif()
