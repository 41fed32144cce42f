#pragma once

#include <cmath>

namespace kola::detail {

/// What a preconditioner costs, over all ranks, in matrix entries that a product could read in that time. It is counted
/// from sizes, so unlike a clock it reads the same in every run.
struct Work {
  double apply = 0;
  double refresh = 0;         ///< Zero if it is never worth keeping stale numbers.
  double rebuild = HUGE_VAL;  ///< Infinite if a refresh gives the same.
};

}  // namespace kola::detail
