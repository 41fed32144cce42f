#pragma once

#include <kola/multigrid/options.hpp>
#include <kola/precondition/preconditioners.hpp>

namespace kola {

/// For edge and face elements, curl α curl + β or −grad α div + β with β ≥ 0: the auxiliary-space method of Hiptmair
/// and Xu. The matrix needs SparseMatrix::set_gradient or set_curl. A complex one may also have an imaginary β.
template <class Scalar>
class PreconditionAuxiliary : public Preconditioner<Scalar> {
 public:
  PreconditionAuxiliary() = default;

  /// The options are those of its inner multigrids. @throws SetupError without those hints, or if β is negative;
  /// InputError if the gradient or curl does not fit the matrix's kernel.
  explicit PreconditionAuxiliary(const SparseMatrix<Scalar>& A, const AMGOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const AMGOptions& options = {}) {
    *this = PreconditionAuxiliary(A, options);
  }
};

}  // namespace kola
