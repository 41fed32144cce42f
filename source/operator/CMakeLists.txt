target_sources(kola PRIVATE
  accurate_residual.cpp auxiliary_spaces.cpp entries.cpp hints.cpp inspection.cpp linear_operator.cpp matrix.cpp near_nullspace.cpp
  roles.cpp row_kinds.cpp row_sizes.cpp sparse_matrix.cpp)
