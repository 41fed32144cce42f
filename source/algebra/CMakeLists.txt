target_sources(kola_host PRIVATE cuthill_mckee.cpp matching.cpp)
target_sources(kola PRIVATE
  accurate_residual.cpp colouring.cpp coupling.cpp distribute.cpp excerpt.cpp import.cpp input_checks.cpp inspection.cpp
  linear_operator.cpp local_matrix.cpp matrix.cpp near_nullspace.cpp node_order.cpp nullspace.cpp ordering.cpp
  pattern.cpp product.cpp rank_matrix.cpp row_kinds.cpp row_sizes.cpp sliced_pattern.cpp sparse_matrix.cpp
  split_rows.cpp structure.cpp symmetry.cpp tidy.cpp vector.cpp vector_kernels.cpp)
