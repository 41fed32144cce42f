target_sources(kola_host PRIVATE cuthill_mckee.cpp matching.cpp)
target_sources(kola PRIVATE
  colouring.cpp distribute.cpp excerpt.cpp import.cpp input_checks.cpp inspection.cpp linear_operator.cpp
  local_matrix.cpp matrix.cpp near_nullspace.cpp nullspace.cpp ordering.cpp pattern.cpp penalty_rows.cpp
  product.cpp rank_matrix.cpp sliced_pattern.cpp sparse_matrix.cpp structure.cpp symmetry.cpp tidy.cpp vector.cpp
  vector_kernels.cpp)
