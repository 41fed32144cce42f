target_sources(kola PRIVATE arena.cpp context.cpp schedule.cpp)

# source/cuda/ has the counterparts of these files.
if(KOLA_PLAIN_KOKKOS)
  target_sources(kola PRIVATE kokkos/memory.cpp kokkos/scan_and_sort.cpp without_events.cpp)
elseif(NOT KOLA_WITH_CUDA)
  target_sources(kola PRIVATE host/runtime.cpp host/scan_and_sort.cpp without_events.cpp)
endif()
if(NOT KOLA_WITH_CUDA)
  target_sources(kola PRIVATE without_streams.cpp)
endif()
