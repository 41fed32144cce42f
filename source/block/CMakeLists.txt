target_sources(kola_host PRIVATE options.cpp)
target_sources(kola PRIVATE complement.cpp complement_inverse.cpp fields.cpp schur.cpp)
