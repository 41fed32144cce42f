target_sources(kola PRIVATE
  block_matrix.cpp conversion.cpp ghost_rows.cpp local_matrix.cpp node_blocks.cpp rank_matrix.cpp structure.cpp
  symmetry.cpp transpose.cpp input/coordinates.cpp input/coupling.cpp input/distribute.cpp input/import.cpp
  input/input_checks.cpp input/split_rows.cpp spgemm/multiply.cpp spmv/locality.cpp spmv/own_product.cpp
  spmv/product.cpp spmv/sliced_pattern.cpp)

if(NOT KOLA_GPU_PATHS)
  target_sources(kola PRIVATE spgemm/scalar_product.cpp spmv/bundled_rows.cpp)
endif()
