// Kernels in which a few threads, the lanes of a Team, share each item. Each back end provides:
//
//   for_each_team(context, label, count, lanes, body)         body(team, i) for each i < count
//   for_each_team(context, label, count, lanes, bytes, body)  body(team, i, scratch), with `bytes` for each team
//
// `lanes` is a power of two up to 32. On a CPU a team is one thread, whatever is asked, and its scratch starts as
// zeros and lasts from item to item. Every lane of a team must make the same calls to its members:
//
//   sync()                 orders the lanes' reads and writes
//   from(value, lane)      that lane's value
//   join(result), sum(x)   over all lanes, the same bits for each
//   tally(flag)            how many lanes hold the flag: before this one, and in all
//
// claim(place, vacant, key), which any lane may call alone, writes the key if the place is vacant, and returns what
// it held.
#pragma once

#include "device/launch.hpp"

namespace kola::detail {

inline constexpr int most_lanes = 32;

/// With fewer threads than this, a GPU waits on latency, and more lanes for each item are free.
inline constexpr double threads_to_fill_device = 1 << 17;

struct Tally {
  int before;
  int total;
};

/// The smallest power of two that reaches `count`.
inline std::int64_t power_of_two_above(double count) {
  std::int64_t power = 1;
  while (static_cast<double>(power) < count) power *= 2;
  return power;
}

/// A team that has a lane for each of `tasks`, if one can.
inline int lanes_for(double tasks) { return static_cast<int>(power_of_two_above(smaller<double>(tasks, most_lanes))); }

}  // namespace kola::detail

#if KOLA_WITH_CUDA
#include "cuda/team.hpp"
#else
#include "device/host_team.hpp"
#endif
