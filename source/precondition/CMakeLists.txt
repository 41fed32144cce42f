target_sources(kola_host PRIVATE options.cpp)
target_sources(kola PRIVATE chebyshev.cpp factor_pattern.cpp factors.cpp incomplete.cpp jacobi.cpp preconditioner.cpp
                            subdomain.cpp sweeps.cpp)
