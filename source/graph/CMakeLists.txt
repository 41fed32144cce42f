target_sources(kola_host PRIVATE cuthill_mckee.cpp fill_estimate.cpp matching.cpp)
target_sources(kola PRIVATE colouring.cpp ordering.cpp)
