// How much work the iterative methods of one solve may take before the direct solve replaces them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

namespace kola::detail {

/// Let D be the work of the direct solve. Iterations may take D / 3 in any case, and 4 D / 3 at most. In between, they
/// go on while the digits that are left should take less than D, at the mean rate of the present method's steps.
///
/// Work is counted, and the same on all ranks. Any query may be collective.
class Budget {
 public:
  /// Without a direct solve.
  Budget() = default;

  /// D is at least `least`, so `forecast` is called only once the work nears that.
  Budget(double least, std::function<double()> forecast) : least_(least), forecast_(std::move(forecast)) {}

  void start_solve() { spent_ = 0; }

  void start_method(double setup_work) {
    spent_ += setup_work;
    in_steps_ = 0;
  }

  void take_step(double work) {
    spent_ += work;
    in_steps_ += work;
  }

  /// For a method that has gained this share of the digits.
  bool is_behind(double progress) {
    const double left = progress > 0 ? (1 - progress) / progress * in_steps_ : HUGE_VAL;
    return exceeds_direct(std::clamp(left, 0.75 * spent_, 3 * spent_));
  }

  /// Whether a method that should take so much is no longer worth starting.
  bool rules_out(double work) { return exceeds_direct(3 * spent_ + work); }

 private:
  bool exceeds_direct(double work) {
    if (work <= least_) return false;
    if (!direct_) direct_ = forecast_();
    return work > *direct_;
  }

  double least_ = HUGE_VAL;
  std::function<double()> forecast_;
  std::optional<double> direct_;
  double spent_ = 0;
  double in_steps_ = 0;  ///< Of the present method.
};

}  // namespace kola::detail
