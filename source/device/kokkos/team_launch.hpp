// for_each_team() of device/team.hpp on a Kokkos::TeamPolicy.
#pragma once

#include <cstddef>

#include "device/array.hpp"
#include "device/kokkos/range.hpp"
#include "device/kokkos/team.hpp"

namespace kola::detail {
namespace plain {

/// The compiler leaves registers for `resident` blocks on each multiprocessor. With 0 it chooses for itself.
template <unsigned resident = 0>
using BlockPolicy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<block_threads, resident>>;

/// Kokkos aligns scratch memory to 8 bytes, which is too little for complex numbers.
inline constexpr std::size_t scratch_alignment = 16;

/// What Kokkos allows for a block on every back end.
inline constexpr std::size_t most_scratch_bytes = 32 << 10;

/// A block has `threads` on a GPU, and one on a CPU.
struct BlockShape {
  explicit BlockShape(int wanted_lanes, int threads = block_threads) {
    if constexpr (on_gpu) {
      static const int widest = BlockPolicy<>::vector_length_max();
      lanes = smaller(wanted_lanes, widest);
      teams = threads / lanes;
    }
  }

  int lanes = 1;  ///< Of each team.
  int teams = 1;
};

/// Runs `kernel` on `blocks` blocks, each of which may take `scratch_bytes` from block_scratch().
template <unsigned resident = 0, class Kernel>
void launch_blocks(const Context& context, const char* label, std::int64_t blocks, const BlockShape& shape,
                   std::size_t scratch_bytes, const Kernel& kernel) {
  BlockPolicy<resident> policy(context.execution_space(), static_cast<int>(blocks), shape.teams, shape.lanes);
  if (scratch_bytes > 0)
    policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(scratch_bytes + scratch_alignment)));
  launch(label, policy, kernel);
}

KOLA_DEVICE char* block_scratch(const Member& member, std::size_t bytes) {
  char* memory = static_cast<char*>(member.team_scratch(0).get_shmem(bytes + scratch_alignment, 0));
  return memory + (0 - reinterpret_cast<std::uintptr_t>(memory)) % scratch_alignment;
}

/// The teams of a block take consecutive items, `rounds` times.
template <class Body, bool has_scratch>
struct TeamKernel {
  Body body;
  const int* halt;
  Offset count;
  int lanes;
  int rounds;
  int team_bytes;  ///< A mailbox, and then the body's scratch.

  KOLA_DEVICE void operator()(const Member& member) const {
    if (is_halted(halt)) return;
    const int teams = member.team_size();
    char* own = nullptr;
    if constexpr (has_scratch) {
      const int offset = member.team_rank() * team_bytes;
      own = block_scratch(member, static_cast<std::size_t>(teams) * team_bytes) + offset;
    }
    const Team team(member, lanes, reinterpret_cast<Team::Mailbox*>(own));
    const Counter first = static_cast<Counter>(member.league_rank()) * teams * rounds;
    const auto end = smaller<Counter>(first + teams * rounds, count);
    KOLA_NO_UNROLL
    for (Counter i = first + member.team_rank(); i < end; i += teams) {
      if constexpr (has_scratch) {
        body(team, static_cast<Offset>(i), own + sizeof(Team::Mailbox));
        team.sync();  // the next item takes the same scratch
      } else {
        body(team, static_cast<Offset>(i));
      }
    }
  }
};

template <bool has_scratch, class Body>
void launch_teams(const Context& context, const char* label, Offset count, const BlockShape& shape, std::size_t bytes,
                  const Body& body) {
  if (count == 0) return;
  const int rounds = items_per_thread(std::int64_t{count} * shape.lanes, has_scratch ? 4 : 8, 1 << 19);
  const std::size_t team_bytes = has_scratch ? sizeof(Team::Mailbox) + bytes : 0;
  launch_blocks(context, label, divide_up(count, shape.teams * rounds), shape, shape.teams * team_bytes,
                TeamKernel<Body, has_scratch>{body, context.state().halt, count, shape.lanes, rounds,
                                              static_cast<int>(team_bytes)});
}

template <class Body>
struct OnOneLane {
  Body body;

  KOLA_DEVICE void operator()(Offset i) const { body(Team(), i); }
};

template <class Body>
struct WithGlobalScratch {
  Body body;
  Offset first;
  char* scratch;
  std::size_t bytes;

  KOLA_DEVICE void operator()(const Team& team, Offset i, char* /*block_scratch*/) const {
    body(team, first + i, scratch + i * bytes);
  }
};

}  // namespace plain

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int lanes, const Body& body) {
  if (lanes == 1)
    return plain::launch_range(context.execution_space(), context.state().halt, label, count,
                               plain::OnOneLane<Body>{body});
  plain::launch_teams<false>(context, label, count, plain::BlockShape(lanes), 0, body);
}

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int lanes, std::size_t bytes,
                   const Body& body) {
  constexpr std::size_t most_global_bytes = 64 << 20;
  bytes = (bytes + plain::scratch_alignment - 1) / plain::scratch_alignment * plain::scratch_alignment;
  for (int threads = plain::block_threads / 2; threads >= most_lanes; threads /= 2)
    if (const plain::BlockShape shape(lanes, threads);
        shape.teams * (bytes + sizeof(Team::Mailbox)) + plain::scratch_alignment <= plain::most_scratch_bytes)
      return plain::launch_teams<true>(context, label, count, shape, bytes, body);

  // Kokkos's own second level of scratch would bypass the arena, and reallocate when it grows.
  const auto batch = static_cast<Offset>(smaller<std::size_t>(most_global_bytes / bytes + 1, count));
  const Array<char> scratch(context, batch * bytes);
  for (Offset first = 0; first < count; first += smaller(batch, count - first))
    plain::launch_teams<true>(context, label, smaller(batch, count - first), plain::BlockShape(lanes), 0,
                              plain::WithGlobalScratch<Body>{body, first, scratch.data(), bytes});
}

}  // namespace kola::detail
