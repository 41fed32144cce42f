target_sources(kola_host PRIVATE options.cpp summary.cpp)
target_sources(kola PRIVATE
  amg.cpp dense_coarsest.cpp diagonal.cpp hierarchy.cpp skew.cpp sparse_coarsest.cpp
  coarsening/agglomeration.cpp coarsening/aggregates.cpp
  coarsening/classical.cpp coarsening/pmis.cpp coarsening/smoothed_aggregation.cpp coarsening/strength.cpp
  coarsening/transfer.cpp smoothers/eigenvalue.cpp smoothers/polynomial.cpp)

if(KOLA_GPU_PATHS)
  target_sources(kola PRIVATE coarsening/aggregates_mis2.cpp smoothers/coloured_gauss_seidel.cpp)
else()
  target_sources(kola PRIVATE coarsening/aggregates_greedy.cpp smoothers/sequential_gauss_seidel.cpp)
endif()
