add_executable(kola_mpi_tests main.cpp assembly_test.cpp block_product_test.cpp collective_test.cpp columns_test.cpp
                              hard_systems_test.cpp matrix_test.cpp multigrid_test.cpp partition_test.cpp
                              schwarz_test.cpp sequence_test.cpp solve_test.cpp verdict_test.cpp)
kola_target(kola_mpi_tests)
target_link_libraries(kola_mpi_tests PRIVATE kola_test_support kola_test_oracles kola::kola MPI::MPI_CXX)
if(KOLA_WITH_C)
  target_sources(kola_mpi_tests PRIVATE c_test.cpp)
  target_link_libraries(kola_mpi_tests PRIVATE kola::c)
endif()

# The MPI calls alone, without Kokkos.
add_executable(kola_message_tests message_test.cpp)
kola_target(kola_message_tests HOST_ONLY)
target_link_libraries(kola_message_tests PRIVATE kola_test_support MPI::MPI_CXX ${CMAKE_DL_LIBS})
kola_add_mpi_test(parallel.messages kola_message_tests 3 --gtest_filter=-HugeMessages.*)
kola_add_mpi_test(parallel.huge_messages kola_message_tests 2 --gtest_filter=HugeMessages.*)
set_tests_properties(parallel.huge_messages PROPERTIES RUN_SERIAL ON)  # it takes 4.3 GB

foreach(ranks 1 2 3 4)
  kola_add_mpi_test(parallel.ranks_${ranks} kola_mpi_tests ${ranks})
endforeach()
if(NOT KOLA_WITH_CUDA)  # eight ranks would crowd one GPU
  kola_add_mpi_test(parallel.multigrid_ranks_8 kola_mpi_tests 8 --gtest_filter=SharedIterations.*)
endif()
