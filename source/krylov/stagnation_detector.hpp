#pragma once

#include <array>
#include <climits>
#include <kola/base/index.hpp>

namespace kola::detail {

/// What the history of the residual's norm shows, in order of severity.
enum class Symptom {
  none,
  stall,       ///< It has not halved for many iterations, or has risen tenfold. Healthy solves do so too.
  plateau,     ///< It has all but stopped changing, as a minimal residual does at a least-squares solution.
  divergence,  ///< It has long been far above its start.
};

/// Detects stagnation and divergence from a method's estimates of its residual's norm, and enforces Control::patience.
/// A symptom asks the caller to inspect x. The intervals between inspections grow with the iteration count, so a
/// healthy solve pays for few. All thresholds are empirical.
class StagnationDetector {
 public:
  /// `spread` is the ratio of the largest row to the smallest, by which a residual can grow harmlessly. A method that
  /// `is_fast`, as with multigrid, should halve the residual every few steps.
  StagnationDetector(int patience, GlobalIndex rows, double spread, bool is_fast);

  /// Starts over from a residual whose norm is not comparable with the last.
  void restart(int iterations, double norm);

  /// Takes the residual's norm after this many iterations.
  void record(int iterations, double norm);

  Symptom symptom() const { return symptom_; }
  void dismiss_symptom();

  /// The iteration by which the next tenfold reduction is due.
  int deadline() const { return deadline_; }

  /// Moves that to now.
  void expire() { deadline_ = iterations_; }

  /// The share of the digits from the start to that norm, but at most 16, which the lowest norm has gained.
  double progress_to(double target) const;

  /// Whether the last norm is the lowest so far.
  bool is_falling() const { return norm_ <= lowest_; }

  /// Whether that norm is so far above the start that it counts towards divergence.
  bool has_grown(double norm) const { return norm > growth_allowed_ * start_; }
  double start() const { return start_; }
  double last() const { return norm_; }

 private:
  static constexpr int plateau_steps = 5;

  void renew_deadline();
  bool shows_stall();
  bool shows_plateau();
  bool shows_divergence();

  int patience_;
  int shortest_stall_;  ///< The fewest iterations without halving that count as a symptom.
  double growth_allowed_;
  double decades_allowed_;  ///< The limit on `decades_above_`.
  Symptom symptom_ = Symptom::none;
  int iterations_ = 0;
  double start_ = 0, norm_ = 0, lowest_ = 0;

  double milestone_ = 0;  ///< The norm at the last tenfold reduction.
  int deadline_ = INT_MAX;

  double baseline_ = 0;  ///< The norm from which a rise counts.
  int steps_above_ = 0;  ///< Consecutive steps at over ten times that.
  double norm_at_halving_ = 0;
  int last_halving_ = 0;  ///< Or the last inspection, if that is later.
  int last_inspection_ = 0;

  std::array<double, plateau_steps> recent_ = {};
  bool has_met_plateau_ = false;

  double decades_above_ = 0;  ///< Σ log₁₀(norm / allowed norm) over the consecutive steps above the allowed growth.
};

}  // namespace kola::detail
