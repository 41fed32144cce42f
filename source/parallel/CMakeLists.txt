target_sources(kola PRIVATE partition.cpp)
