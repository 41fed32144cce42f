#pragma once

#include <kola/precondition/options.hpp>
#include <optional>

namespace kola {

/// How multigrid finds the next level.
enum class Coarsening {
  automatic,    ///< `classical` for a scalar matrix that is not symmetric, and otherwise `aggregation`.
  aggregation,  ///< Smoothed aggregation, which uses node blocks and the near-nullspace.
  classical,    ///< PMIS with extended+i interpolation, for one unknown a node.
};

enum class Smoother {
  automatic,     ///< `chebyshev` for a symmetric matrix, and otherwise `l1_jacobi`.
  chebyshev,     ///< A polynomial in D⁻¹A, whose eigenvalues should be real.
  l1_jacobi,     ///< Jacobi, damped by each row's sum of magnitudes.
  gauss_seidel,  ///< By colours: forward before the coarse correction, and backward after it.
};

enum class CycleKind { v, w };

/// What refreshing a hierarchy keeps.
enum class Reuse {
  nothing,        ///< It is set up anew.
  patterns,       ///< Aggregates or coarse points, and the sparsity of every level. All numbers are redone.
  interpolation,  ///< The interpolation's numbers too. Only coarse matrices and smoothers are redone.
};

struct AMGOptions {
  Coarsening coarsening = Coarsening::automatic;
  Smoother smoother = Smoother::automatic;

  /// Sweeps, or Chebyshev's degree, before and after each coarse correction. Zero suits it to the smoother.
  int sweeps = 0;

  CycleKind cycle = CycleKind::v;

  /// A connection is strong if it reaches this share of the strongest in its row. Unset, it suits the coarsening.
  std::optional<double> strength;

  /// The most weights in a row of classical interpolation.
  int interpolation_entries = 4;

  /// Unknowns at a node, up to 8. Zero takes it from the coordinates, or else from the matrix's pattern.
  int block_size = 0;

  /// A level of at most this many rows is solved exactly.
  int coarse_size = 100;

  /// A last level that is still larger than `coarse_size` is only smoothed.
  int max_levels = 25;

  /// A coarse level gathers onto fewer ranks when it has fewer rows a rank than this.
  int gather_size = 500;

  Precision precision = Precision::automatic;
  Reuse reuse = Reuse::patterns;
};

}  // namespace kola
