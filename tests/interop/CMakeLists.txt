if(KOLA_WITH_C)
  kola_add_tests(kola_tests c_callback_test.cpp c_columns_test.cpp c_test.cpp)
  target_link_libraries(kola_tests PRIVATE kola::c)
endif()

if(KOLA_WITH_TEUCHOS)
  kola_add_tests(kola_host_tests teuchos_test.cpp)
  target_link_libraries(kola_host_tests PRIVATE kola::teuchos)
endif()

kola_find_kokkos_kernels()
if(KokkosKernels_FOUND)
  kola_add_tests(kola_tests kokkos_kernels_test.cpp)
  target_link_libraries(kola_tests PRIVATE kola::kokkos_kernels)
endif()

if(KOLA_WITH_PETSC)
  add_subdirectory(petsc)
endif()

if(KOLA_TEST_DEAL_II)
  add_subdirectory(dealii)
endif()
