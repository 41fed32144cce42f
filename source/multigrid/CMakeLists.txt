target_sources(kola_host PRIVATE options.cpp summary.cpp)
target_sources(kola PRIVATE amg.cpp block_diagonal.cpp dense_coarsest.cpp diagonal.cpp hierarchy.cpp prolonged.cpp
                            skew.cpp sparse_coarsest.cpp upwinding.cpp)
target_sources(kola PRIVATE
  coarsening/agglomeration.cpp coarsening/aggregates.cpp coarsening/classical.cpp coarsening/energy.cpp
  coarsening/groups.cpp coarsening/lines.cpp coarsening/low_order.cpp coarsening/pmis.cpp
  coarsening/smoothed_aggregation.cpp coarsening/strength.cpp coarsening/transfer.cpp coarsening/vertices.cpp)
target_sources(kola PRIVATE auxiliary/auxiliary.cpp)
target_sources(kola PRIVATE smoothers/block_chebyshev.cpp smoothers/eigenvalue.cpp smoothers/polynomial.cpp)
target_sources(kola PRIVATE unknowns/components.cpp unknowns/guess.cpp unknowns/nodes.cpp unknowns/unknowns.cpp)

if(KOLA_GPU_PATHS)
  target_sources(kola PRIVATE coarsening/aggregates_mis2.cpp smoothers/coloured_gauss_seidel.cpp)
else()
  target_sources(kola PRIVATE coarsening/aggregates_greedy.cpp smoothers/sequential_gauss_seidel.cpp)
endif()
