#pragma once

#include "operator/matrix.hpp"

namespace kola::detail {

/// K and M, checked. Their Dirichlet rows are uncoupled and have no mass, and so no modes. All members are collective.
template <class Scalar>
class Pencil {
 public:
  /// A null mass matrix is the identity. @throws UsageError, InputError
  Pencil(const SparseMatrix<Scalar>& given_stiffness, const SparseMatrix<Scalar>* given_mass);

  /// K − shift × M, with the hints of K.
  SparseMatrix<Scalar> shifted(double shift) const;

  const Partition& rows() const { return stiffness->range(); }

  std::shared_ptr<Matrix<Scalar>> stiffness, mass;
  Array<double> is_free;  ///< 1 or 0, for each row.
  GlobalIndex rows_with_mass = 0;
  double largest_stiffness = 0;  ///< On the diagonal.

  /// The ratio of the traces, which is near the largest eigenvalue. Rounding moves any by about ε times this.
  double scale = 1;
};

}  // namespace kola::detail
