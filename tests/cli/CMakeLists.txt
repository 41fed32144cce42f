find_package(nlohmann_json REQUIRED)

target_sources(kola_host_tests PRIVATE program.cpp)
target_link_libraries(kola_host_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(kola_host_tests kola_program)
kola_add_tests(kola_host_tests config_test.cpp edges_test.cpp files_test.cpp limits_test.cpp modes_test.cpp
                               multigrid_test.cpp public_data_test.cpp solve_test.cpp usage_test.cpp)
if(KOLA_WITH_CUDA)
  set_tests_properties(cli.ProgramConfiguration cli.ProgramFiles cli.ProgramMultigrid cli.ProgramOnPublicData
                       cli.ProgramEdges cli.ProgramModes cli.ProgramSolve PROPERTIES LABELS gpu)
endif()

if(KOLA_WITH_MPI)
  kola_add_tests(kola_host_tests multigrid_ranks_test.cpp ranks_test.cpp)
  foreach(suite ProgramEdgesOnRanks ProgramModesOnRanks ProgramMultigridOnRanks ProgramOnRanks)
    kola_mark_mpi_test(cli.${suite} 4 KOLA_MPIEXEC=${MPIEXEC_EXECUTABLE})
  endforeach()
endif()
