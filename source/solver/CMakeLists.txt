target_sources(kola_host PRIVATE options.cpp plan.cpp upkeep.cpp)
target_sources(kola PRIVATE solver.cpp transformed.cpp)
