#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/eigen/options.hpp>
#include <kola/krylov/report.hpp>
#include <kola/solver/options.hpp>
#include <vector>

namespace kola {

/// Whatever the status, these are the best that were found, and the residuals are theirs.
template <class Scalar>
struct Eigenpairs {
  std::vector<double> eigenvalues;      ///< Ascending. For a solid, the squares of angular frequencies.
  std::vector<Vector<Scalar>> vectors;  ///< M-orthonormal, and zero in Dirichlet rows.

  /// ‖Kx − λMx‖ / (|λ| ‖Mx‖), recomputed. A mode that is zero to rounding takes the lowest λ that is not.
  std::vector<double> residuals;

  /// Its residuals are the largest of those.
  Report report;
};

/// Eigenpairs of K x = λ M x, for Hermitian matrices of which M is positive semi-definite. Without a shift, K must be
/// so too. The preconditioner follows from K's hints and the options. Of their Control, `rtol` bounds each residual,
/// and is 1e-6 if unset, or 1e-3 for `float`. Collective; waits for the context.
///
/// @throws InputError if a matrix is not as it must be, or has fewer modes than are wanted; UsageError if their sizes
/// differ; and as a Solver's setup does.
template <class Scalar>
[[nodiscard]] Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>& K, const SparseMatrix<Scalar>& M,
                                       const WantedModes& wanted, const Options& options = {});

/// With the identity for M.
template <class Scalar>
[[nodiscard]] Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>& K, const WantedModes& wanted,
                                       const Options& options = {});

}  // namespace kola
