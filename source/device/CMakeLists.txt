target_sources(kola PRIVATE arena.cpp context.cpp schedule.cpp)
if(NOT KOLA_WITH_CUDA)
  target_sources(kola PRIVATE host_runtime.cpp host_sort.cpp)
endif()
