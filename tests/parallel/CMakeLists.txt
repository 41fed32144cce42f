# Open MPI must be told to run in a container, as root and on fewer cores than ranks. It also leaks at exit.
function(kola_add_mpi_test name program ranks)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${program}> ${MPIEXEC_POSTFLAGS})
  set(labels mpi ${kola_device_label})
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                  OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${environment}" PROCESSORS ${ranks}
                                          TIMEOUT 600)
endfunction()

add_executable(kola_mpi_tests main.cpp collective_test.cpp matrix_test.cpp partition_test.cpp schwarz_test.cpp
                              solve_test.cpp)
kola_target(kola_mpi_tests)
target_link_libraries(kola_mpi_tests PRIVATE kola_test_support kola_test_oracles kola::kola MPI::MPI_CXX)

foreach(ranks 1 2 3 4)
  kola_add_mpi_test(parallel.ranks_${ranks} kola_mpi_tests ${ranks})
endforeach()
