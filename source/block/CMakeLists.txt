target_sources(kola_host PRIVATE options.cpp)
target_sources(kola PRIVATE complement.cpp complement_inverse.cpp convection.cpp fields.cpp schur.cpp)
target_sources(kola PRIVATE augmentation.cpp constraints.cpp multipliers.cpp null_space_method.cpp)
target_sources(kola PRIVATE field_blocks.cpp split.cpp)
