// Kernels in which a few threads, the lanes of a Team, share each item. Each implementation provides:
//
//   for_each_team(context, label, count, lanes, body)         body(team, i) for each i < count
//   for_each_team(context, label, count, lanes, bytes, body)  body(team, i, scratch), with `bytes` for each team
//
// `lanes` is a power of two up to `most_lanes`. The team may be a smaller power of two, so a body goes by `team.size`;
// on a CPU it is one thread. Scratch is aligned to 16 bytes and not initialised, except in the host loops, where it
// starts as zeros and lasts from item to item. Every lane of a team must make the same calls to its members:
//
//   sync()                 orders the lanes' reads and writes
//   from(value, lane)      sync(), and then that lane's value, of at most 32 bytes; only in a kernel with scratch
//   join(result), sum(x)   over all lanes, the same bits for each
//   tally(flag)            how many lanes hold the flag: before this one, and in all
//
// claim(place, vacant, key) is a compare-and-swap among the team's lanes, which any of them may call alone. It writes
// the key if the place is vacant, and returns what the place held.
#pragma once

#include "device/lanes.hpp"
#include "device/launch.hpp"

#if KOLA_PLAIN_KOKKOS
#include "device/kokkos/team_launch.hpp"
#elif KOLA_WITH_CUDA
#include "cuda/team.hpp"
#else
#include "device/host/team.hpp"
#endif
