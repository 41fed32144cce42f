target_sources(kola PRIVATE assembler.cpp connectivity.cpp dirichlet.cpp)
