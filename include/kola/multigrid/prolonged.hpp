#pragma once

#include <kola/multigrid/amg.hpp>
#include <vector>

namespace kola {

/// A level that has no assembled matrix. Its operators are shared, not copied.
template <class Scalar>
struct MatrixFreeLevel {
  LinearOperator<Scalar> matrix;

  /// What Chebyshev smoothing accelerates, such as PreconditionJacobi(diagonal).
  LinearOperator<Scalar> inverse_diagonal;

  /// From the next coarser level to this one. Its Tvmult restricts.
  LinearOperator<Scalar> prolongation;
};

/// One V-cycle of p-multigrid or geometric multigrid over your own prolongations, which should be real, with algebraic
/// multigrid below them. It is meant for Hermitian definite matrices.
///
/// Your levels come finest first, and are smoothed by Chebyshev's method of degree AMGOptions::sweeps, or else 3. All
/// options apply to the algebraic levels. The constructors throw UsageError if sizes do not fit.
template <class Scalar>
class PreconditionMG : public Preconditioner<Scalar> {
 public:
  PreconditionMG() = default;

  /// Each coarser matrix is PᵀAP. A coarse unknown takes the hints of the row in which its column of P is largest.
  PreconditionMG(const SparseMatrix<Scalar>& A, const std::vector<SparseMatrix<Scalar>>& prolongations,
                 const AMGOptions& options = {});

  /// `coarse` is the matrix below the last level, with its own hints. refresh() also refreshes each
  /// `inverse_diagonal` that is one of Kola's preconditioners.
  PreconditionMG(const std::vector<MatrixFreeLevel<Scalar>>& levels, const SparseMatrix<Scalar>& coarse,
                 const AMGOptions& options = {});

  /// Of the algebraic levels.
  const HierarchySummary& summary() const;
};

}  // namespace kola
