target_sources(kola_host PRIVATE options.cpp plan.cpp)
target_sources(kola PRIVATE solver.cpp)
