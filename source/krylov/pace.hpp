#pragma once

#include <climits>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Holds a solve to Control::patience.
class Pace {
 public:
  explicit Pace(int patience) : patience_(patience) {}

  /// Takes the residual's norm after this many iterations, starting with none.
  void record(int iterations, double norm) {
    if (patience_ == 0 || (iterations > 0 && !(norm <= milestone_ / 10))) return;
    milestone_ = norm;
    deadline_ = iterations + smaller(patience_, INT_MAX - iterations);
  }

  /// The iteration by which the next gain is due.
  int deadline() const { return deadline_; }

 private:
  int patience_;
  int deadline_ = INT_MAX;
  double milestone_ = 0;
};

}  // namespace kola::detail
