#pragma once

#include <optional>

#include "block/complement.hpp"
#include "operator/approximate_inverse.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// The inner preconditioners, each made from the matrix that it inverts, and what the caller knows of the Schur
/// complement.
template <class Scalar>
struct SchurParts {
  using Make = std::function<LinearOperator<Scalar>(const SparseMatrix<Scalar>&)>;

  Make of_first_field, of_mass, of_laplacian;
  std::optional<BoundMatrix<Scalar>> mass = {};  ///< Positive, as is the next.
  std::optional<LinearOperator<Scalar>> inverse = {};
};

/// The inverse of the Schur complement after Cahouet and Chabard (Int. J. Numer. Methods Fluids 8, 1988), found from
/// the matrix alone unless the caller knows more:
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
  ComplementInverse(const Fields<Scalar>& fields, ApproximateInverse<Scalar>& of_a, const SchurParts<Scalar>& parts,
                    bool takes_sign_of_a);

  /// Follows the update of the fields and the refresh of `of_a`.
  void refresh();

  void prepare() {
    of_mass_->prepare();
    if (of_laplacian_) of_laplacian_->prepare();
  }

  bool can_replay() const { return of_mass_->can_replay() && (!of_laplacian_ || of_laplacian_->can_replay()); }
  bool is_narrowed() const { return of_mass_->is_narrowed() || (of_laplacian_ && of_laplacian_->is_narrowed()); }

  /// p = S⁻¹g.
  void apply(Vector<Scalar>& p, const Vector<Scalar>& g);

 private:
  LinearOperator<Scalar> invert_mass(const SchurParts<Scalar>& parts) const;
  void find_weights();

  const Fields<Scalar>& fields_;
  ApproximateInverse<Scalar>& of_a_;
  bool takes_sign_of_a_;
  bool has_own_mass_;
  ComplementModels<Scalar> models_;
  WorkVector<Scalar> laplacian_part_;
  SharedInverse<Scalar> of_mass_;
  SharedInverse<Scalar> of_laplacian_;  ///< Null if the caller gave the whole inverse.
  double mass_weight_ = 0;
  double laplacian_weight_ = 0;
};

}  // namespace kola::detail
