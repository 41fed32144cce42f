target_sources(kola_host PRIVATE options.cpp)
