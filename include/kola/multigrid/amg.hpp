#pragma once

#include <kola/multigrid/options.hpp>
#include <kola/multigrid/summary.hpp>
#include <kola/precondition/preconditioners.hpp>

namespace kola {

/// One cycle of algebraic multigrid, for a matrix with no zero on its diagonal. It is Hermitian if the matrix is.
/// For a solid, first give the matrix its coordinates or its near-nullspace.
///
/// refresh() keeps what AMGOptions::reuse says, so it equals a fresh setup only if that would coarsen alike.
/// Tvmult needs a real symmetric matrix.
template <class Scalar>
class PreconditionAMG : public Preconditioner<Scalar> {
 public:
  PreconditionAMG() = default;
  explicit PreconditionAMG(const SparseMatrix<Scalar>& A, const AMGOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const AMGOptions& options = {}) {
    *this = PreconditionAMG(A, options);
  }

  using Preconditioner<Scalar>::refresh;

  /// As refresh(), but keeps this much, whatever the options say.
  void refresh(Reuse reuse);

  const HierarchySummary& summary() const;
};

}  // namespace kola
