#pragma once

#include <kola/precondition/options.hpp>
#include <optional>

#include "block/complement.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// What the caller knows of the Schur complement. Both are positive.
template <class Scalar>
struct SchurHints {
  std::optional<BoundMatrix<Scalar>> mass;
  std::optional<LinearOperator<Scalar>> inverse;
};

/// The inverse of the Schur complement after Cahouet and Chabard (Int. J. Numer. Methods Fluids 8, 1988), found from
/// the matrix alone unless there are hints:
///
///   S⁻¹ ≈ (1 − τ) mass⁻¹ + τ laplacian⁻¹,
///
/// where τ is the share of A's diagonal that a smooth vector still feels: of order h² for diffusion, and 1 for a mass
/// term. Setting up, refreshing and applying are collective.
template <class Scalar>
class ComplementInverse {
 public:
  /// `of_a` is near A⁻¹. It and the fields must outlive this. With A's sign in place of its own, diag(A, S) is
  /// definite.
  ComplementInverse(const Fields<Scalar>& fields, const LinearOperator<Scalar>& of_a, const SchurHints<Scalar>& hints,
                    Precision precision, bool takes_sign_of_a);

  /// Follows the update of the fields and the refresh of `of_a`.
  void refresh();

  void prepare() { of_mass_.action().prepare(); }
  bool can_replay() const { return of_mass_.action().can_replay(); }
  bool is_narrowed() const { return of_mass_.action().is_narrowed(); }

  /// p = S⁻¹g, for g of any magnitude.
  void apply(Vector<Scalar>& p, const Vector<Scalar>& g);

 private:
  LinearOperator<Scalar> invert_mass(const SchurHints<Scalar>& hints, Precision precision) const;
  void find_weights();

  const Fields<Scalar>& fields_;
  const LinearOperator<Scalar>& of_a_;
  bool takes_sign_of_a_;
  bool has_own_mass_;
  ComplementModels<Scalar> models_;
  WorkVector<Scalar> laplacian_part_;
  LinearOperator<Scalar> of_mass_;
  std::optional<LinearOperator<Scalar>> of_laplacian_;  ///< None if the caller gave the whole inverse.
  double mass_weight_ = 0;
  double laplacian_weight_ = 0;
};

}  // namespace kola::detail
