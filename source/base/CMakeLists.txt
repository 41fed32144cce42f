target_sources(kola_host PRIVATE abandonable.cpp collective_errors.cpp host_memory.cpp host_threads.cpp messages.cpp
                                 option_table.cpp)
if(KOLA_WITH_MPI)
  target_sources(kola_host PRIVATE cuda_aware_mpi.cpp mpi.cpp)
  target_link_libraries(kola_host PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
else()
  target_sources(kola_host PRIVATE without_mpi.cpp)
endif()
