target_sources(kola_host PRIVATE descriptors.cpp ladder.cpp options.cpp plan.cpp reports.cpp upkeep.cpp)
target_sources(kola PRIVATE preconditioners.cpp reduced_matrix.cpp solver.cpp transformed.cpp)
