// How many lanes a Team asks for. These numbers suit any GPU, and none has to equal the width of its warps.
#pragma once

#include <cstdint>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// The most that a kernel may ask for. It gets fewer where the hardware's vectors are narrower.
inline constexpr int most_lanes = 32;

/// With fewer threads than this, a GPU waits on latency, and more lanes for each item are free.
inline constexpr double threads_to_fill_device = 1 << 17;

/// How many lanes of a team hold a flag.
struct Tally {
  int before;  ///< Among those before the calling lane.
  int total;
};

/// The smallest power of two that reaches `count`.
inline std::int64_t power_of_two_above(double count) {
  std::int64_t power = 1;
  while (static_cast<double>(power) < count) power *= 2;
  return power;
}

/// One lane for each of `tasks`, rounded up to a power of two, and at most `most_lanes`.
inline int lanes_for(double tasks) { return static_cast<int>(power_of_two_above(smaller<double>(tasks, most_lanes))); }

}  // namespace kola::detail
