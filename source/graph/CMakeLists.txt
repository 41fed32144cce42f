target_sources(kola_host PRIVATE cuthill_mckee.cpp fill_estimate.cpp matching.cpp)
target_sources(kola PRIVATE colouring.cpp ordering.cpp)
target_sources(kola PRIVATE dissection/clusters.cpp dissection/contraction.cpp dissection/growing.cpp
                            dissection/minimum_degree.cpp dissection/multilevel.cpp dissection/nested_dissection.cpp
                            dissection/plane_cuts.cpp dissection/refinement.cpp)
