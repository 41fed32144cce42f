find_package(nlohmann_json REQUIRED)

target_sources(kola_host_tests PRIVATE program.cpp)
target_link_libraries(kola_host_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(kola_host_tests kola_program)
kola_add_tests(kola_host_tests public_data_test.cpp solve_test.cpp usage_test.cpp)
if(KOLA_WITH_CUDA)
  set_tests_properties(cli.ProgramOnPublicData cli.ProgramSolve PROPERTIES LABELS gpu)
endif()

if(KOLA_WITH_MPI)
  kola_add_tests(kola_host_tests ranks_test.cpp)
  set(environment KOLA_MPIEXEC=${MPIEXEC_EXECUTABLE} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1)
  set(labels mpi ${kola_device_label})
  set_tests_properties(cli.ProgramOnRanks PROPERTIES ENVIRONMENT "${environment}" LABELS "${labels}" TIMEOUT 300)
endif()
