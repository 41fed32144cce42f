#pragma once

#include <kola/krylov/control.hpp>

#include "algebra/action.hpp"

namespace kola::detail {

template <class Scalar>
inline constexpr double default_rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;

/// Norms of a recomputed residual.
struct Measurement {
  double whole = 0;
  double interior = 0;  ///< Without the penalty rows.
  double workable = 0;  ///< Without what is mere rounding in penalty rows, which no iteration can lower.
  bool finite = true;   ///< Whether the residual and the iterate are.
};

/// Decides whether an iterate solves A x = b, from nothing but its recomputed residual.
///
/// Penalty rows would dominate both norms, and let one step pass with a wrong interior. So they are solved
/// directly before each measurement, and the tolerance must hold without them too.
template <class Scalar>
class Judge {
 public:
  /// @throws InputError if `b` is not finite.
  Judge(Action<Scalar>& matrix, const Vector<Scalar>& b, const Control& control);

  bool rhs_is_zero() const { return reference_.whole == 0; }

  /// As measure(), for the initial guess, which may also settle the reference norms.
  Measurement measure_first(Vector<Scalar>& x, Vector<Scalar>& r);

  /// Solves the penalty rows of `x`, and sets `r` to the workable part of b − A x. Waits for the context.
  Measurement measure(Vector<Scalar>& x, Vector<Scalar>& r) const;

  /// From now on, residuals are computed without rounding. Once the recomputed one disagrees with a recurrence,
  /// rounding may be most of it, and repeated tries would pass on a lucky one.
  void become_careful() { is_careful_ = true; }

  bool accepts(const Measurement& residual) const {
    return residual.finite && residual.whole <= tolerance(reference_.whole) &&
           residual.interior <= tolerance(reference_.interior);
  }

  /// A workable norm that is small enough.
  double target() const { return tolerance(smaller(reference_.whole, reference_.interior)); }

  double relative(const Measurement& residual) const {
    const double whole = ratio(residual.whole, reference_.whole);
    return std::isnan(whole) ? whole : larger(whole, ratio(residual.interior, reference_.interior));
  }
  double relative(double workable) const { return ratio(workable, smaller(reference_.whole, reference_.interior)); }

 private:
  static double ratio(double norm, double reference) { return norm == 0 ? 0 : norm / reference; }
  double tolerance(double reference) const { return larger(rtol_ * reference, atol_); }

  Action<Scalar>& matrix_;
  const Vector<Scalar>& b_;
  PenaltyRows<Scalar> penalties_;
  double rtol_;
  double atol_;
  Reference kind_;
  bool is_careful_ = false;
  Measurement reference_;
  double rounding_ = 0;  ///< What a residual in a penalty row can be by rounding alone.
};

}  // namespace kola::detail
