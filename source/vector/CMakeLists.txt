target_sources(kola PRIVATE subspace.cpp vector.cpp vector_kernels.cpp)
