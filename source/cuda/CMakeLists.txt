target_sources(kola PRIVATE replay.cpp runtime.cpp scan_and_sort.cpp)
