#include "multigrid/options.hpp"

#include "precondition/options.hpp"

namespace kola {

using namespace detail;

OptionList list_options(AMGOptions& options) {
  const auto coarsenings = choices<Coarsening>({{"auto", Coarsening::automatic},
                                                {"aggregation", Coarsening::aggregation},
                                                {"classical", Coarsening::classical},
                                                {"mixed", Coarsening::mixed}});
  const auto smoothers = choices<Smoother>({{"auto", Smoother::automatic},
                                            {"chebyshev", Smoother::chebyshev},
                                            {"l1_jacobi", Smoother::l1_jacobi},
                                            {"gauss_seidel", Smoother::gauss_seidel},
                                            {"multistage", Smoother::multistage}});
  const auto reuses = choices<Reuse>(
      {{"nothing", Reuse::nothing}, {"patterns", Reuse::patterns}, {"interpolation", Reuse::interpolation}});
  return {
      {"amg.coarsening", options.coarsening, coarsenings,
       "How coarse unknowns are chosen; mixed aggregates the finest level only"},
      {"amg.smoother", options.smoother, smoothers, "Smoother of every level; auto suits the matrix and the processor"},
      {"amg.sweeps", options.sweeps, or_auto(integers(1, 20)),
       "Sweeps, or a polynomial's degree, before and after each correction"},
      {"amg.cycle", options.cycle, choices<CycleKind>({{"v", CycleKind::v}, {"w", CycleKind::w}}),
       "w visits each coarse level twice"},
      {"amg.strength", options.strength, or_auto(numbers(0, 1)),
       "Share of a row's strongest connection that is strong"},
      {"amg.upwinding", options.upwinding, or_auto(booleans()), "Adds diffusion to each level, for strong convection"},
      {"amg.interpolation_entries", options.interpolation_entries, integers(1, 100),
       "Most weights in a row of classical interpolation"},
      {"amg.block_size", options.block_size, or_auto(integers(1, largest_block)),
       "Unknowns at a node; auto takes the coordinates' or the pattern's"},
      {"amg.coarse_size", options.coarse_size, integers(1, 100000000), "Most rows of a level that is solved exactly"},
      {"amg.max_levels", options.max_levels, integers(1, 100),
       "Most levels; a last one that is large is only smoothed"},
      {"amg.gather_size", options.gather_size, integers(0, 100000000),
       "Rows a rank below which a level moves to fewer ranks"},
      {"amg.precision", options.precision, precisions(), "As precision, for this method alone"},
      {"amg.reuse", options.reuse, reuses, "What a refresh keeps"},
  };
}

}  // namespace kola
