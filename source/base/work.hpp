#pragma once

#include <cmath>
#include <kola/base/config.hpp>

namespace kola::detail {

/// What a preconditioner costs, over all ranks, in matrix entries that a product could read in that time. It is counted
/// from sizes, so unlike a clock it reads the same in every run.
struct Work {
  double apply = 0;
  double refresh = 0;         ///< Zero if it is never worth keeping stale numbers.
  double rebuild = HUGE_VAL;  ///< Infinite if a refresh gives the same.
};

/// What one rank's products read in a second, roughly: on an H100, or on one core. It prices work on the host.
inline constexpr double work_in_a_second = KOLA_ON_GPU != 0 ? 2.5e11 : 1e9;

/// What the launches of one iteration cost, however small the matrix.
inline constexpr double iteration_latency = work_in_a_second * (KOLA_ON_GPU != 0 ? 200e-6 : 5e-6);

}  // namespace kola::detail
