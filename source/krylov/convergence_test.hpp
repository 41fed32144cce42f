// The stopping criterion, which doc/verdicts.md states in full. With r = b − Ax recomputed in the free rows:
//
//   normwise:  ‖r‖ ≤ max(rtol × reference, atol),
//   scaled:    ‖r / σ‖ ≤ c rtol ‖x‖, where σᵢ is the residual that a unit error in x would leave in row i.
//
// The floor of row i is ε (|A| |x| + |b|)ᵢ. A residual below it has a componentwise backward error of ε (Oettli and
// Prager, Numer. Math. 6, 1964), and no iteration can be expected to lower it. It may then miss the tests, if a step of
// iterative refinement barely changes x. The factors in this file are empirical.
#pragma once

#include <kola/krylov/control.hpp>

#include "operator/matrix.hpp"

namespace kola::detail {

template <class Scalar>
inline constexpr double default_rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;

/// What is known of an iterate x from its recomputed residual.
struct Measurement {
  double full_norm = 0;        ///< ‖b − Ax‖
  double norm = 0;             ///< The same without the empty rows, and without the rounding of the fixed rows.
  double floor = 0;            ///< ε ‖|A| |x| + |b|‖ in the free rows.
  double excess = 0;           ///< ‖max(|rᵢ| − floorᵢ, 0)‖
  double tolerance = 0;        ///< The `norm` at which a multiple of this residual would pass both tests.
  double norm_to_correct = 0;  ///< Of the part of r that is the next cycle's right-hand side.
  double target = 0;           ///< The norm to which that cycle should reduce it.
  double solution_norm = 0;    ///< ‖x‖ in the free rows.
  bool is_at_floor = false;
  bool omits_rows_at_floor = false;  ///< Whether the part to correct leaves out the free rows at their floors.
  bool passed_refinement = false;    ///< Whether a step of iterative refinement barely changed x.
  bool finite = true;                ///< Whether r and x are finite.

  /// Where stiff rows' rounding dominates the norm, progress shows only in the excess.
  bool is_better_than(const Measurement& other, double factor = 1) const {
    if (is_at_floor != other.is_at_floor) return is_at_floor;
    return is_at_floor ? norm < factor * other.norm : excess < factor * other.excess;
  }
};

/// Decides whether an iterate solves A x = b, by the rule in doc/verdicts.md. All members that take vectors are
/// collective, and wait for the context.
template <class Scalar>
class ConvergenceTest {
 public:
  /// `floors` is scratch memory for a number a row. @throws InputError if `b` or the guess `x` is not finite.
  ConvergenceTest(System<Scalar>& matrix, const Vector<Scalar>& b, const Vector<Scalar>& x, const Control& control,
                  double* floors);

  bool rhs_is_zero() const { return rhs_norm_ == 0; }

  /// As measure(), for the initial guess. It also sets the reference norm. `scratch` is overwritten.
  Measurement measure_guess(Vector<Scalar>& x, Vector<Scalar>& r, Vector<Scalar>& scratch);

  /// Takes the declared null space out of `x` and solves its fixed rows. Sets `r` to the part of b − A x to correct.
  Measurement measure(Vector<Scalar>& x, Vector<Scalar>& r);

  bool accepts(const Measurement& residual) const {
    return meets(residual, residual.tolerance) || (residual.passed_refinement && accepts_after_refinement(residual));
  }
  bool accepts_after_refinement(const Measurement& residual) const {
    return residual.is_at_floor && meets(residual, floor_tolerance_);
  }

  bool misses_normwise_test(const Measurement& residual) const { return !meets(residual, tolerance(reference_)); }

  /// A floor far above the tolerance could hide a large error, which only a correction that reaches its target shows.
  bool needs_complete_correction(const Measurement& residual) const {
    return accepts_after_refinement(residual) && residual.norm > floor_allowance * residual.tolerance;
  }

  /// Whether a step of iterative refinement, whose correction has the norm `change`, shows that x is accurate.
  bool passes_refinement(const Measurement& residual, double change, bool is_complete) const {
    return change <= larger(rtol_, floor_allowance * default_rtol<Scalar>) * residual.solution_norm &&
           (is_complete || !needs_complete_correction(residual));
  }

  /// Whether the residual would pass if the caller had not set rtol.
  bool passes_by_default(const Measurement& residual) const {
    return has_explicit_rtol_ && !accepts_after_refinement(residual) &&
           meets(residual, floor_allowance * default_rtol<Scalar> * larger(reference_, rhs_norm_));
  }

  double* floors() const { return floors_; }

  /// Whether the terms of A x cancel so far that x may be little but a null vector.
  bool may_be_null_vector(const Measurement& residual) const {
    const double half_precision = std::sqrt(epsilon<Scalar>);
    // A large x alone may be a matter of units, so it counts only if rounding keeps it from the tolerance.
    return residual.floor >= half_precision * reference_ ||
           (residual.is_at_floor && !meets(residual, residual.tolerance) &&
            half_precision * residual.solution_norm >= scaled_load_);
  }

  /// Whether the rounding of the stiffest free rows leaves the softest fewer than four digits.
  bool has_extreme_row_scaling() const {
    const Extremes& diagonal = rows_.census.free_diagonal;
    return diagonal.least > 0 && 1e4 * epsilon<Scalar> * diagonal.most > diagonal.least;
  }

  /// Whether b is not zero in an empty row, so that there is no solution.
  bool has_rhs_in_empty_rows() const {
    constexpr double margin = 1000;  // below the tolerance
    return rhs_in_empty_rows_ > larger(tolerance(reference_) / margin, epsilon<Scalar> * reference_);
  }

  double relative(double norm) const {
    return norm == 0 && rhs_in_empty_rows_ == 0
               ? 0
               : std::hypot(norm, rhs_in_empty_rows_) / std::hypot(reference_, rhs_in_empty_rows_);
  }

 private:
  /// By how much a residual at its floor may miss the default tolerance.
  static constexpr double floor_allowance = 100;

  /// c of the scaled test. A well-scaled system meets the loose one along with the normwise test. One that does not is
  /// held to the tight one.
  static constexpr double loose_factor = 32, tight_factor = 0.5;

  double tolerance(double reference) const { return larger(rtol_ * reference, atol_); }
  bool meets(const Measurement& residual, double tolerance) const;

  /// The scaled load caps it, or a drift of x along a null vector would loosen it without end.
  double scaled_tolerance(const Measurement& residual) const {
    const double factor = is_badly_scaled_ ? tight_factor : loose_factor;
    return smaller(factor * rtol_ * residual.solution_norm, share_of_scaled_load() * scaled_load_);
  }
  double share_of_scaled_load() const { return larger(1e-3, loose_factor * rtol_); }
  void measure_scaled_load(const Vector<Scalar>& load);
  bool may_fail_scaled_test(const Measurement& residual) const;
  void solve_fixed_rows(Vector<Scalar>& x, Vector<Scalar>& scratch, bool with_penalties) const;
  double load_after_lifting(Vector<Scalar>& lifting, Vector<Scalar>& r, bool with_penalties);
  void compare_with_floors(Measurement& residual, Vector<Scalar>& r);

  System<Scalar>& matrix_;
  const RowKinds& rows_;
  const Vector<Scalar>& b_;
  double* floors_;
  double rtol_;
  double atol_;
  bool has_explicit_rtol_;
  Reference reference_kind_;
  bool guess_is_zero_ = false;
  bool is_badly_scaled_ = false;  ///< Whether an iterate has passed the normwise test and failed the scaled one.
  double rhs_norm_ = 0;
  double reference_ = 0;
  double scaled_load_ = HUGE_VAL;  ///< Only measured where the rows differ enough for it to matter.
  double floor_tolerance_ = 0;
  double rhs_in_empty_rows_ = 0;  ///< The norm of b in the empty rows.
};

/// All free, for a matrix-free operator.
template <class Scalar>
const RowKinds& row_kinds_of(System<Scalar>& matrix) {
  static const RowKinds unknown;
  return matrix.assembled() != nullptr ? matrix.assembled()->inspection().row_kinds() : unknown;
}

}  // namespace kola::detail
