#pragma once

#include <cstddef>
#include <iosfwd>
#include <kola/base/index.hpp>
#include <kola/multigrid/options.hpp>
#include <vector>

namespace kola {

/// What a multigrid setup built, over all ranks. `operator<<` prints it as a table.
struct HierarchySummary {
  struct Level {
    GlobalIndex rows = 0;
    GlobalIndex entries = 0;
    int block_size = 1;
    int ranks = 1;          ///< Those that own rows.
    std::size_t bytes = 0;  ///< Of its matrix, its transfers to the next level, its smoother and its vectors.
  };

  /// Of the last setup or refresh, on the slowest rank.
  struct Seconds {
    double coarsening = 0;
    double interpolation = 0;
    double galerkin = 0;
    double smoothers = 0;  ///< With the copy of the finest matrix, and the coarsest solver.
  };

  Coarsening coarsening = Coarsening::aggregation;
  Smoother smoother = Smoother::chebyshev;
  int sweeps = 0;
  CycleKind cycle = CycleKind::v;
  bool single_precision = false;
  bool solves_coarsest = true;  ///< False if the last level is only smoothed.
  std::vector<Level> levels;    ///< The finest first.
  Seconds seconds;

  /// The rows of all levels over those of the finest.
  double grid_complexity() const;

  /// The entries of all levels over those of the finest.
  double operator_complexity() const;

  std::size_t bytes() const;
};

std::ostream& operator<<(std::ostream& stream, const HierarchySummary& summary);

}  // namespace kola
