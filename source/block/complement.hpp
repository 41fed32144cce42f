#pragma once

#include "block/fields.hpp"
#include "operator/computed_matrix.hpp"

namespace kola::detail {

/// Two sparse matrices that stand in for S = D − C A⁻¹B, where Δ is near the diagonal of A:
///
///   laplacian = D − C Δ⁻¹B, which is right where a mass term dominates A;
///   mass      = D − (C Δ⁻¹B ± |C| |Δ|⁻¹|B|) / 2, with the sign that makes both terms add up.
///
/// In the second, the terms that make the first a Laplacian cancel. What is left behaves like the mass matrix over the
/// viscosity, and so is right where diffusion dominates. All members are collective.
template <class Scalar>
class ComplementModels {
 public:
  /// @throws SetupError if they would be dense.
  ComplementModels(const Fields<Scalar>& fields, bool with_mass);

  /// Δ must have no zero.
  void update(const Fields<Scalar>& fields, const Scalar* diagonal);

  SparseMatrix<Scalar> laplacian() const { return laplacian_.shared(); }
  SparseMatrix<Scalar> mass() const { return mass_.shared(); }

  /// That of their diagonals.
  int sign() const { return sign_; }

 private:
  BlockMatrix<Scalar> product_;  ///< C Δ⁻¹B, and then its magnitudes. Between uses, only its counts.
  ComputedMatrix<Scalar> laplacian_, mass_;
  bool with_mass_;
  int sign_ = -1;
};

}  // namespace kola::detail
