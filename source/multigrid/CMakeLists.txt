target_sources(kola_host PRIVATE options.cpp summary.cpp)
target_sources(kola PRIVATE
  aggregates.cpp amg.cpp block_matrix.cpp block_product.cpp classical.cpp coarse_points.cpp coarsest.cpp diagonal.cpp
  eigenvalue.cpp finest.cpp gathering.cpp ghost_rows.cpp hierarchy.cpp multiply.cpp polynomial.cpp skew.cpp
  smoothed_aggregation.cpp strength.cpp transfer.cpp transpose.cpp)
if(KOLA_GPU_PATHS)
  target_sources(kola PRIVATE aggregates_by_bids.cpp coloured_gauss_seidel.cpp)
else()
  target_sources(kola PRIVATE aggregates_in_order.cpp bundled_rows.cpp scalar_product.cpp sequential_gauss_seidel.cpp)
endif()
