#pragma once

#include "eigen/pencil.hpp"
#include "operator/approximate_inverse.hpp"

namespace kola::detail {

/// Edge elements have an eigenvalue of zero for every gradient. This keeps vectors M-orthogonal to those (Arbenz and
/// Geus, Appl. Numer. Math. 54, 2005), by x −= G (GᴴM G)⁻¹GᴴM x. All is collective.
template <class Scalar>
class GradientProjection {
 public:
  /// Null unless K has a discrete gradient, and annihilates some of its columns. The pencil must outlive it.
  static std::unique_ptr<GradientProjection> of(const Pencil<Scalar>& pencil);

  /// For those columns.
  GradientProjection(Matrix<Scalar>& mass, BlockMatrix<Scalar> gradient);

  void apply(const Panel<Scalar>& x);

 private:
  Matrix<Scalar>& mass_;
  std::shared_ptr<Matrix<Scalar>> gradient_, divergence_, laplacian_;
  SharedInverse<Scalar> multigrid_;
};

}  // namespace kola::detail
