target_sources(kola PRIVATE assembler.cpp connectivity.cpp constraint_lines.cpp constraints.cpp dirichlet.cpp)
