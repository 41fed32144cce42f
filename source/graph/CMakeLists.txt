target_sources(kola_host PRIVATE cuthill_mckee.cpp matching.cpp)
target_sources(kola PRIVATE colouring.cpp ordering.cpp)
