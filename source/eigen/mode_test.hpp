// When an eigenpair counts as found, and when the search ends. doc/modes.md states the rule.
#pragma once

#include <cmath>
#include <kola/eigen/options.hpp>
#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>
#include <vector>

#include "base/deadline.hpp"

namespace kola::detail {

/// What products with K and M show of one vector.
struct ModeMeasurement {
  double eigenvalue = HUGE_VAL;  ///< Its Rayleigh quotient. Infinite if it has no mass.
  double mass = 0;               ///< xᴴMx
  double residual = 0;           ///< ‖Kx − λMx‖
  double inertia = 0;            ///< ‖Mx‖
  double floor = 0;              ///< The residual that rounding may leave.
};

class ModeTest {
 public:
  /// Eigenvalues within `zero` of zero are lost in rounding. The deadline must outlive this.
  ModeTest(const WantedModes& wanted, const Control& control, double default_rtol, double zero,
           const Deadline& deadline, Communicator ranks);

  /// Takes the vectors of the start, or of one more iteration, and says whether to go on. Collective.
  /// @throws InputError if too few have mass.
  bool goes_on(std::vector<ModeMeasurement> measurements);

  const std::vector<ModeMeasurement>& measurements() const { return modes_; }
  const std::vector<double>& residuals() const { return residuals_; }

  /// The vectors that are the answer, by ascending eigenvalue.
  const std::vector<int>& chosen() const { return chosen_; }

  /// Those that have mass and have not converged, whether they are chosen or not.
  std::vector<int> active() const;

  Report report;

 private:
  void choose();

  /// Returns false, for goes_on().
  bool end(Status status, Cause cause, const char* note);

  WantedModes wanted_;
  Control control_;
  double rtol_, zero_;
  const Deadline& deadline_;
  Communicator ranks_;
  std::vector<ModeMeasurement> modes_;
  std::vector<double> residuals_;  ///< Relative.
  std::vector<int> chosen_;
  double best_ = HUGE_VAL;  ///< The least sum of the chosen modes' logarithms, of eigenvalue and residual,
  int best_iteration_ = 0;  ///< and when it came.
};

}  // namespace kola::detail
