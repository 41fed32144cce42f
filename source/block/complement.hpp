#pragma once

#include "block/fields.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Two sparse matrices that stand in for S = D − C A⁻¹B, where Δ is the diagonal of A:
///
///   laplacian = D − C Δ⁻¹B, which is right where a mass term dominates A;
///   mass      = D − (C Δ⁻¹B ± |C| |Δ|⁻¹|B|) / 2, with the sign that makes both terms add up.
///
/// In the second, the terms that make the first a Laplacian cancel. What is left behaves like the mass matrix over the
/// viscosity, and so is right where diffusion dominates. All members are collective.
template <class Scalar>
class ComplementModels {
 public:
  /// A's diagonal must have no zero.
  explicit ComplementModels(const Fields<Scalar>& fields);

  void update(const Fields<Scalar>& fields);

  SparseMatrix<Scalar> laplacian() const { return SparseMatrix<Scalar>(laplacian_); }
  SparseMatrix<Scalar> mass() const { return SparseMatrix<Scalar>(mass_); }

  /// That of their diagonals.
  int sign() const { return sign_; }

 private:
  BlockMatrix<Scalar> product_;  ///< C Δ⁻¹B, and then its magnitudes. Between uses, only its counts.
  std::shared_ptr<Matrix<Scalar>> laplacian_, mass_;
  int sign_ = -1;
};

}  // namespace kola::detail
