#pragma once

#include <kola/block/options.hpp>
#include <kola/multigrid/options.hpp>
#include <kola/precondition/preconditioners.hpp>

namespace kola {

/// For saddle-point systems, such as incompressible flow and mixed elasticity: multigrid on the first field, and an
/// approximation of the Schur complement on the second. If constants in the second field are a null space, its results
/// have none of them.
///
/// The second field is that of SparseMatrix::set_second_field, or else the rows whose diagonal is zero or has the rarer
/// sign, or whose entries are mostly skew. On each rank, its unknowns are numbered in the order of their rows.
template <class Scalar>
class PreconditionSchur : public Preconditioner<Scalar> {
 public:
  PreconditionSchur() = default;

  /// From the matrix alone. @throws SetupError if either field is empty, or a block does not suit its method.
  explicit PreconditionSchur(const SparseMatrix<Scalar>& A, const SchurOptions& options = {},
                             const AMGOptions& amg = {});

  /// With the second field's mass matrix over the viscosity. refresh() takes its current values too.
  static PreconditionSchur with_mass_matrix(const SparseMatrix<Scalar>& A, const SparseMatrix<Scalar>& mass,
                                            const SchurOptions& options = {}, const AMGOptions& amg = {});

  /// With any positive definite operator that is near ±S⁻¹. refresh() also refreshes it, if it is one of Kola's.
  static PreconditionSchur with_inverse(const SparseMatrix<Scalar>& A, const LinearOperator<Scalar>& inverse,
                                        const SchurOptions& options = {}, const AMGOptions& amg = {});

  void initialize(const SparseMatrix<Scalar>& A, const SchurOptions& options = {}, const AMGOptions& amg = {}) {
    *this = PreconditionSchur(A, options, amg);
  }

 private:
  explicit PreconditionSchur(std::shared_ptr<detail::Operator<Scalar>> action)
      : Preconditioner<Scalar>(std::move(action)) {}
};

}  // namespace kola
