// The spaces from which edge and face elements are preconditioned (Hiptmair and Xu, SINUM 45, 2007). Any such field is
// a rough part, plus the derivative of a potential, plus an interpolated nodal vector field.
#pragma once

#include "operator/matrix.hpp"

namespace kola::detail {

/// Its matrices have a row for each unknown, and never change. All members are collective.
template <class Scalar>
struct AuxiliarySpaces {
  using Shared = std::shared_ptr<const AuxiliarySpaces>;

  /// Of the lowest order, whose interpolations follow from the coordinates of the gradient's columns. With a `curl`,
  /// they are those of faces. Both throw as SparseMatrix::set_gradient does.
  static Shared of_lowest_order(const SparseMatrix<Scalar>* curl, const SparseMatrix<Scalar>& gradient,
                                InputValues<double> coordinates, int dimension);

  /// Copies the matrices. `of_edges` is null for edges themselves, and for faces the interpolation to their edges.
  static Shared of_any_order(const SparseMatrix<Scalar>& derivative, const SparseMatrix<Scalar>& interpolation,
                             const SparseMatrix<Scalar>* of_edges, int dimension);

  /// For these unknowns, times the `factors` of their old numbers if those are given.
  Shared restricted_to(const Subset& rows, const Array<double>* factors) const;

  /// The discrete gradient of edges, or the discrete curl of faces. Null for the edges behind faces, since the curl
  /// annihilates their gradients.
  std::shared_ptr<Matrix<Scalar>> derivative;

  std::shared_ptr<Matrix<Scalar>> interpolation;  ///< From nodal vector fields, whose components take turns.
  int dimension = 0;
  Shared of_potentials;  ///< The spaces of the curl's columns. Null for edges, whose potentials are nodal.
};

}  // namespace kola::detail
