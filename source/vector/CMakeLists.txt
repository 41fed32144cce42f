target_sources(kola PRIVATE panel_kernels.cpp subspace.cpp vector.cpp vector_kernels.cpp)
