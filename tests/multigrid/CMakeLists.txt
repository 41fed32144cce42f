kola_add_tests(kola_host_tests summary_test.cpp)
kola_add_tests(kola_tests block_product_test.cpp cases_test.cpp choices_test.cpp cycle_test.cpp
                          generalized_inverse_test.cpp iterations_test.cpp near_nullspace_test.cpp refresh_test.cpp
                          setup_test.cpp vector_product_test.cpp)

# nvcc takes minutes over SpGEMM.
set(kola_spgemm_is_cheap ON)
if(KOLA_WITH_CUDA)
  set(kola_spgemm_is_cheap OFF)
endif()
option(KOLA_TEST_SPGEMM "Test multigrid's products against Kokkos Kernels, if it is found" ${kola_spgemm_is_cheap})
if(KOLA_TEST_SPGEMM)
  kola_find_kokkos_kernels()
  if(KokkosKernels_FOUND)
    kola_add_tests(kola_tests spgemm_test.cpp)
    target_link_libraries(kola_tests PRIVATE kola::kokkos_kernels)
    set_source_files_properties(spgemm_test.cpp TARGET_DIRECTORY kola_tests PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endif()
