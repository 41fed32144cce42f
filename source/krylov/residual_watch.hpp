#pragma once

#include <array>
#include <climits>
#include <kola/base/index.hpp>

namespace kola::detail {

/// What the course of a residual suggests, from the mildest to the gravest.
enum class Symptom {
  none,
  no_gain,     ///< It has not halved for long, or has risen tenfold. Healthy solves do so too.
  plateau,     ///< It has all but stopped changing, as a minimal residual does at a least-squares solution.
  divergence,  ///< It has long been far above its start.
};

/// Follows a method's estimates of its residual. It holds the solve to Control::patience, and tells when x is worth a
/// look. The looks get rarer as the solve goes on, so that a healthy one pays for a handful.
class ResidualWatch {
 public:
  /// A residual can grow by the `spread` of the rows' sizes and mean nothing by it. A method that `is_quick`, as
  /// with multigrid, should halve it every few steps.
  ResidualWatch(int patience, GlobalIndex rows, double spread, bool is_quick);

  /// Starts over from a residual whose norm is not comparable with the last.
  void restart(int iterations, double norm);

  /// Takes the residual's norm after this many iterations.
  void record(int iterations, double norm);

  Symptom symptom() const { return symptom_; }
  void dismiss_symptom();

  /// The iteration by which the next tenfold gain is due.
  int deadline() const { return deadline_; }

  /// Whether the last norm is the lowest so far.
  bool is_falling() const { return norm_ <= lowest_; }

  /// Whether that norm is so far above the start that it counts towards divergence.
  bool has_grown(double norm) const { return norm > growth_allowed_ * start_; }
  double start() const { return start_; }
  double last() const { return norm_; }

 private:
  static constexpr int plateau_steps = 5;

  void expect_gain();
  bool shows_no_gain();
  bool shows_plateau();
  bool shows_divergence();

  int patience_;
  int shortest_rest_;
  double growth_allowed_;
  double decades_allowed_;
  Symptom symptom_ = Symptom::none;
  int iterations_ = 0;
  double start_ = 0, norm_ = 0, lowest_ = 0;

  double milestone_ = 0;  ///< The norm at the last tenfold gain.
  int deadline_ = INT_MAX;

  double level_ = 0;  ///< The norm from which a rise counts.
  int steps_above_ = 0;
  double to_halve_ = 0;
  int resting_since_ = 0;
  int last_look_ = 0;

  std::array<double, plateau_steps> recent_ = {};
  bool has_met_plateau_ = false;

  double decades_above_ = 0;
};

}  // namespace kola::detail
