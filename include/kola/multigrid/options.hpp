#pragma once

#include <kola/precondition/options.hpp>
#include <optional>

namespace kola {

/// How multigrid finds the next level.
enum class Coarsening {
  /// `aggregation` for a symmetric matrix, node blocks or a near-nullspace. Otherwise `mixed` where diffusion dominates
  /// in every row, or else `classical`.
  automatic,
  aggregation,  ///< Smoothed aggregation, which uses node blocks and the near-nullspace.
  classical,    ///< PMIS with extended+i interpolation, for one unknown a node.
  mixed,        ///< `aggregation` on the finest level and `classical` below it, for one unknown a node.
};

enum class Smoother {
  /// `chebyshev` for a symmetric matrix, and `multistage` with upwinding. Otherwise `gauss_seidel` on one CPU thread a
  /// rank, without node blocks or a near-nullspace, or else `l1_jacobi`.
  automatic,
  chebyshev,     ///< A polynomial in D⁻¹A, whose eigenvalues should be real.
  l1_jacobi,     ///< Jacobi, damped by each row's sum of magnitudes.
  gauss_seidel,  ///< Forward before the coarse correction, and backward after it. A GPU takes the rows by colours.
  multistage,    ///< A polynomial like l1_jacobi's, whose complex roots also damp convection.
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

  /// Sweeps, or a polynomial's degree, before and after each coarse correction. Unset, it suits the smoother.
  std::optional<int> sweeps;

  CycleKind cycle = CycleKind::v;

  /// A connection is strong if it reaches this share of the strongest in its row. Unset, it suits the coarsening.
  std::optional<double> strength;

  /// The most weights in a row of classical interpolation.
  int interpolation_entries = 4;

  /// Unknowns at a node, up to 8. Unset, it comes from the coordinates, or else from the matrix's pattern.
  std::optional<int> block_size;

  /// A level of at most this many rows is solved exactly: by a dense inverse up to 1000, and else by the sparse
  /// direct solve.
  int coarse_size = 100;

  /// A last level that is still larger than `coarse_size` is only smoothed.
  int max_levels = 25;

  /// A coarse level gathers onto fewer ranks when it has fewer rows a rank than this.
  int gather_size = 500;

  Precision precision = Precision::automatic;
  Reuse reuse = Reuse::patterns;

  /// Whether aggregation adds diffusion to each level of a matrix that is not symmetric, as strong convection needs.
  /// Unset, it does for node blocks or a near-nullspace. True also makes `automatic` coarsening aggregate.
  std::optional<bool> upwinding = {};
};

}  // namespace kola
