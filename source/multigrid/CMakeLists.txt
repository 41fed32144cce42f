target_sources(kola_host PRIVATE options.cpp summary.cpp)
target_sources(kola PRIVATE
  aggregates.cpp amg.cpp block_matrix.cpp block_product.cpp classical.cpp coarse_points.cpp coarsest.cpp diagonal.cpp
  eigenvalue.cpp finest.cpp gathering.cpp gauss_seidel.cpp ghost_rows.cpp hierarchy.cpp multiply.cpp polynomial.cpp
  smoothed_aggregation.cpp strength.cpp transfer.cpp transpose.cpp)
