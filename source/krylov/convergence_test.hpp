#pragma once

#include <kola/krylov/control.hpp>

#include "operator/matrix.hpp"

namespace kola::detail {

template <class Scalar>
inline constexpr double default_rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;

/// What is known of an iterate x from its recomputed residual.
struct Measurement {
  double whole = 0;       ///< ‖b − Ax‖
  double norm = 0;        ///< The same without the empty rows, and without the rounding of those that were solved.
  double floor = 0;       ///< ε ‖|A| |x| + |b|‖ in the free rows.
  double excess = 0;      ///< How far the rows lie above their own floors, as a norm.
  double tolerance = 0;   ///< The `norm` at which a residual of this shape would pass.
  double to_correct = 0;  ///< The norm of the part that the next cycle should correct.
  double target = 0;      ///< What it should leave of that.
  double solution = 0;    ///< ‖x‖ in the free rows.
  bool is_at_floor = false;
  bool hides_rounding = false;  ///< Whether the part to correct leaves out the free rows that are at their floors.
  bool is_settled = false;      ///< Whether x came of a correction for all of its residual that barely changed it.
  bool finite = true;           ///< Whether the residual and the iterate are.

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
  ConvergenceTest(Action<Scalar>& matrix, const Vector<Scalar>& b, const Vector<Scalar>& x, const Control& control,
                  double* floors);

  bool rhs_is_zero() const { return rhs_norm_ == 0; }

  /// As measure(), for the initial guess. It also settles the reference norm. `scratch` is overwritten.
  Measurement measure_guess(Vector<Scalar>& x, Vector<Scalar>& r, Vector<Scalar>& scratch);

  /// Takes the declared null space out of `x` and solves its fixed rows. Sets `r` to the part of b − A x to correct.
  Measurement measure(Vector<Scalar>& x, Vector<Scalar>& r);

  bool accepts(const Measurement& residual) const {
    return meets(residual, residual.tolerance) || (residual.is_settled && accepts_once_settled(residual));
  }
  bool accepts_once_settled(const Measurement& residual) const {
    return residual.is_at_floor && meets(residual, floor_tolerance_);
  }

  /// Whether only its floor excuses the residual from the relative tolerance.
  bool needs_the_floor(const Measurement& residual) const { return !meets(residual, tolerance(reference_)); }

  /// A floor far above the tolerance could hide a large error, which only a correction that reaches its target shows.
  bool needs_complete_correction(const Measurement& residual) const {
    return accepts_once_settled(residual) && residual.norm > floor_allowance * residual.tolerance;
  }

  /// Whether a correction for all of the residual, whose norm is `change`, shows that rounding does x no harm.
  bool is_settled(const Measurement& residual, double change, bool is_complete) const {
    return change <= larger(rtol_, floor_allowance * default_rtol<Scalar>) * residual.solution &&
           (is_complete || !needs_complete_correction(residual));
  }

  /// Whether the residual would do if rtol were not named.
  bool passes_by_default(const Measurement& residual) const {
    return is_strict_ && !accepts_once_settled(residual) &&
           meets(residual, floor_allowance * default_rtol<Scalar> * larger(reference_, rhs_norm_));
  }

  double* floors() const { return floors_; }

  /// Whether the terms of A x cancel so far that x may be little but a null vector.
  bool dwarfs_load(const Measurement& residual) const {
    const double root = std::sqrt(epsilon<Scalar>);
    // A large x alone may be a matter of units, so it counts only if rounding keeps it from the tolerance.
    return residual.floor >= root * reference_ ||
           (residual.is_at_floor && !meets(residual, residual.tolerance) && root * residual.solution >= scaled_load_);
  }

  /// Whether the rounding of the stiffest free rows leaves the softest fewer than four digits.
  bool has_swamping_rows() const {
    const Extremes& diagonal = rows_.census.free_diagonal;
    return diagonal.least > 0 && 1e4 * epsilon<Scalar> * diagonal.most > diagonal.least;
  }

  /// Whether b is not zero in an empty row, and so out of any x's reach.
  bool loads_empty_rows() const {
    return unreachable_ > larger(tolerance(reference_) / 1000, epsilon<Scalar> * reference_);
  }

  double relative(double norm) const {
    return norm == 0 && unreachable_ == 0 ? 0 : std::hypot(norm, unreachable_) / std::hypot(reference_, unreachable_);
  }

 private:
  /// By how much a residual at its floor may miss the default tolerance.
  static constexpr double floor_allowance = 100;

  double tolerance(double reference) const { return larger(rtol_ * reference, atol_); }
  bool meets(const Measurement& residual, double tolerance) const;

  /// Well-scaled systems pass the looser one by themselves. One that does not gets the tighter. The load caps both, or
  /// a drift along a null vector would loosen them without end.
  double scaled_tolerance(const Measurement& residual) const {
    return smaller((was_misled_ ? 0.5 : 32) * rtol_ * residual.solution, share_of_scaled_load() * scaled_load_);
  }
  double share_of_scaled_load() const { return larger(1e-3, 32 * rtol_); }
  void scale_load(const Vector<Scalar>& load);
  bool may_fail_scaled_test(const Measurement& residual) const;
  void solve_fixed_rows(Vector<Scalar>& x, Vector<Scalar>& scratch, bool with_penalties) const;
  double load_after_lifting(Vector<Scalar>& lifting, Vector<Scalar>& r, bool with_penalties);
  void compare_with_floors(Measurement& residual, Vector<Scalar>& r);

  Action<Scalar>& matrix_;
  const RowKinds& rows_;
  const Vector<Scalar>& b_;
  double* floors_;
  double rtol_;
  double atol_;
  bool is_strict_;  ///< Whether the caller named rtol.
  Reference kind_;
  bool guess_is_zero_ = false;
  bool was_misled_ = false;  ///< Whether an iterate has passed the plain test and failed the scaled one.
  double rhs_norm_ = 0;
  double reference_ = 0;
  double scaled_load_ = HUGE_VAL;  ///< Only measured where the rows differ enough for it to matter.
  double floor_tolerance_ = 0;
  double unreachable_ = 0;  ///< The norm of b in the empty rows.
};

/// All free, for a matrix-free operator.
template <class Scalar>
const RowKinds& row_kinds_of(Action<Scalar>& matrix) {
  static const RowKinds unknown;
  return matrix.assembled() != nullptr ? matrix.assembled()->inspection().row_kinds() : unknown;
}

}  // namespace kola::detail
