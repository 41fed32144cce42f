#pragma once

#include <kola/block/options.hpp>
#include <optional>

#include "block/complement.hpp"
#include "block/convection.hpp"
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
  FieldMarks second_field = {};             ///< Null for those of mark_second_field().
  std::optional<Hints<Scalar>> hints = {};  ///< Of the whole, for both fields. Without them, the models get none.
};

/// The inverse of the Schur complement after Cahouet and Chabard (Int. J. Numer. Methods Fluids 8, 1988), found from
/// the matrix alone unless the caller knows more:
///
///   S⁻¹ ≈ (1 − τ) mass⁻¹ + τ laplacian⁻¹ − laplacian⁻¹ convection laplacian⁻¹,
///
/// where τ is the share of A's diagonal that a smooth vector still feels: of order h² for diffusion, and 1 for a mass
/// term. Setting up, refreshing and applying are collective.
template <class Scalar>
class ComplementInverse {
 public:
  /// `of_a` is near A⁻¹. It and the fields must outlive this. With A's sign in place of its own, diag(A, S) is
  /// definite.
  ComplementInverse(const Fields<Scalar>& fields, ApproximateInverse<Scalar>& of_a, const SchurParts<Scalar>& parts,
                    SchurComplement model, bool takes_sign_of_a);

  /// Follows the update of the fields and the refresh of `of_a`.
  void refresh();

  void prepare();

  bool can_replay() const {
    return (!of_mass_ || of_mass_->can_replay()) && (!of_laplacian_ || of_laplacian_->can_replay());
  }
  bool is_narrowed() const {
    return (of_mass_ && of_mass_->is_narrowed()) || (of_laplacian_ && of_laplacian_->is_narrowed());
  }

  /// What the term for convection adds to an application.
  double convection_work() const;

  /// p = S⁻¹g.
  void apply(Vector<Scalar>& p, const Vector<Scalar>& g);

 private:
  LinearOperator<Scalar> invert_given(const SchurParts<Scalar>& parts) const;
  const Scalar* diagonal() const {
    return convection_ ? convection_->diagonal() : fields_.a->inspection().diagonal().data();
  }

  void update_models();
  void find_weights();

  const Fields<Scalar>& fields_;
  ApproximateInverse<Scalar>& of_a_;
  bool takes_sign_of_a_;
  bool has_own_mass_;
  bool is_blended_;  ///< Whether all terms take part.
  ComplementModels<Scalar> models_;
  std::optional<Convection<Scalar>> convection_;
  WorkVector<Scalar> load_, laplacian_part_;
  SharedInverse<Scalar> of_mass_, of_laplacian_;  ///< One may be null.
  double mass_weight_ = 0;
  double smooth_share_ = 0;  ///< τ
  double flip_ = 1;          ///< −1 to change the sign of the whole.
};

}  // namespace kola::detail
