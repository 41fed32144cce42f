target_sources(kola PRIVATE exchange.cpp ghosts.cpp partition.cpp route.cpp)
