include(${PROJECT_SOURCE_DIR}/cmake/dealii.cmake)

kola_add_dealii_program(solver_test kola::c GTest::gmock GTest::gtest_main)
add_test(NAME interop.DealIISolver COMMAND solver_test)
set_tests_properties(interop.DealIISolver PROPERTIES LABELS "${kola_device_label}")

kola_kokkoses_of(${DEAL_II_TARGET_RELEASE} its_kokkos)
if(its_kokkos STREQUAL kola_kokkos_library)
  kola_add_dealii_program(vector_test kola::kola GTest::gtest)
  target_sources(vector_test PRIVATE ../../main.cpp)
  add_test(NAME interop.DealIIMethods COMMAND vector_test)
endif()
