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

  const SparseMatrix<Scalar>& laplacian() const { return laplacian_; }
  const SparseMatrix<Scalar>& mass() const { return mass_; }

  /// That of their diagonals.
  int sign() const { return sign_; }

 private:
  /// D's entries, followed by `factor` times the product's.
  Array<Scalar> terms(double factor) const;

  BlockMatrix<Scalar> b_, c_, d_, product_;
  SparseMatrix<Scalar> laplacian_, mass_;
  int sign_ = -1;
};

}  // namespace kola::detail
