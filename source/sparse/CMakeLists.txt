target_sources(kola PRIVATE
  block_pattern.cpp conversion.cpp ghost_rows.cpp graph.cpp local_block.cpp node_blocks.cpp structure.cpp submatrix.cpp
  subset.cpp sum.cpp symmetry.cpp transpose.cpp input/coordinates.cpp input/distribute.cpp input/import.cpp
  input/input_checks.cpp input/split_rows.cpp spgemm/multiply.cpp spmv/locality.cpp spmv/product.cpp
  spmv/sliced_pattern.cpp)
if(NOT KOLA_GPU_PATHS)
  target_sources(kola PRIVATE spgemm/scalar_product.cpp spmv/bundled_rows.cpp)
endif()
