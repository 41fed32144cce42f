// The launches of device/launch.hpp in plain Kokkos, for any execution space.
#pragma once

#include <new>

#include "device/kokkos/team_launch.hpp"
#include "device/schedule.hpp"

namespace kola::detail {
namespace plain {

/// Each block reduces its share of the items, and the block that ends last joins their results, in the order of the
/// blocks. Kokkos::parallel_reduce could not call `finish` on the device, and promises no order of its joins.
template <class Result, class Term, class Finish>
struct ReduceKernel {
  Term term;
  Finish finish;
  const int* halt;
  Offset count;
  int lanes;
  Result* partials;
  unsigned* finished_blocks;

  KOLA_DEVICE void operator()(const Member& member) const {
    if (is_halted(halt)) return;
    const Team team(member, lanes);
    auto* of_teams = reinterpret_cast<Result*>(block_scratch(member, member.team_size() * sizeof(Result)));
    const int thread = member.team_rank() * team.size + team.lane;
    const int threads = member.team_size() * team.size;
    const int blocks = member.league_size();

    // A GPU's threads advance side by side, so that they share what the caches hold. Each of a CPU's has one range.
    const Counter first = on_gpu ? member.league_rank() * threads + thread : start_of(member.league_rank(), blocks);
    const Counter end = on_gpu ? count : start_of(member.league_rank() + 1, blocks);
    const int step = on_gpu ? blocks * threads : 1;
    Result result;
    KOLA_NO_UNROLL
    for (Counter i = first; i < end; i += step) term(static_cast<Offset>(i), result);
    join_block(member, team, of_teams, result);

    int is_last = 0;
    if (thread == 0) {
      new (partials + member.league_rank()) Result(result);
      Kokkos::memory_fence();
      is_last = static_cast<int>(Kokkos::atomic_fetch_add(finished_blocks, 1U)) == blocks - 1 ? 1 : 0;
      Kokkos::memory_fence();
    }
    member.team_broadcast(is_last, 0);
    if (is_last == 0) return;

    result = Result();
    for (int block = thread; block < blocks; block += threads) result.join(partials[block]);
    join_block(member, team, of_teams, result);
    if (thread != 0) return;
    *finished_blocks = 0;
    finish(result);
  }

  KOLA_DEVICE Offset start_of(int block, int blocks) const {
    return static_cast<Offset>(std::int64_t{count} * block / blocks);
  }

  /// The block's first team receives the join of all lanes' results.
  static KOLA_DEVICE void join_block(const Member& member, const Team& team, Result* of_teams, Result& result) {
    result = team.join(result);
    if (team.lane == 0) new (of_teams + member.team_rank()) Result(result);
    member.team_barrier();
    if (member.team_rank() != 0) return;
    result = Result();
    for (int other = team.lane; other < member.team_size(); other += team.size) result.join(of_teams[other]);
    result = team.join(result);
  }
};

template <class Term, class Finish>
struct SumGroup {
  Term term;
  Finish finish;

  KOLA_DEVICE void operator()(const Team& team, Offset group) const {
    const auto sum = team.sum(term(group, team.lane, team.size));
    if (team.lane == 0) finish(group, sum);
  }
};

/// Calls the body for `origin` + thread, from `first` on.
template <class Body>
struct OneStage {
  Body body;
  Offset origin;
  Offset first;

  KOLA_DEVICE void operator()(Offset thread) const {
    if (origin + thread >= first) body(origin + thread);
  }
};

/// One block takes `stages` in turn, with a barrier after each.
template <class Body>
struct StagesKernel {
  Body body;
  const int* halt;
  const Index* bounds;  ///< Of the stage that runs first.
  int stages;
  int step;
  int threads_per_item;

  KOLA_DEVICE void operator()(const Member& member) const {
    if (is_halted(halt)) return;
    for (int turn = 0; turn < stages; ++turn) {
      const Offset end = Offset{bounds[turn * step + 1]} * threads_per_item;
      KOLA_NO_UNROLL
      for (Offset i = Offset{bounds[turn * step]} * threads_per_item + member.team_rank(); i < end;
           i += member.team_size())
        body(i);
      member.team_barrier();
    }
  }
};

}  // namespace plain

template <class Body>
void for_each(const Context& context, const char* label, Offset count, const Body& body) {
  plain::launch_range(context.execution_space(), context.state().halt, label, count, body);
}

template <class Result, class Term, class Finish>
void reduce(const Context& context, const char* label, Offset count, const Term& term, const Finish& finish) {
  static_assert(sizeof(Result) <= largest_result);
  const ContextState& state = context.state();
  const plain::BlockShape shape(most_lanes);
  // Left to itself, the compiler saves registers by waiting for each load before it issues the next.
  constexpr unsigned resident = sizeof(Result) <= 16 ? 4 : 2;
  const int filling = context.execution_space().concurrency() / (shape.teams * shape.lanes);
  const int most = std::clamp(on_gpu ? filling / 2 : filling, 1, most_partials);
  plain::launch_blocks<resident>(
      context, label, std::clamp<std::int64_t>(plain::divide_up(count, plain::block_threads), 1, most), shape,
      shape.teams * sizeof(Result),
      plain::ReduceKernel<Result, Term, Finish>{term, finish, state.halt, count, shape.lanes,
                                                static_cast<Result*>(state.partials), state.finished_blocks});
}

template <class T, class Term, class Finish>
void sum_in_groups(const Context& context, const char* label, Offset groups, const Term& term, const Finish& finish) {
  plain::launch_teams<false>(context, label, groups, plain::BlockShape(most_lanes), 0,
                             plain::SumGroup<Term, Finish>{term, finish});
}

template <class Body>
void run_wave(const Context& context, const char* label, const Schedule& schedule, const Schedule::Wave& wave,
              Direction direction, int threads_per_item, const Body& body) {
  const bool forward = direction == Direction::forward;
  const int stage = forward ? wave.first_stage : wave.end_stage - 1;
  if (const int stages = wave.end_stage - wave.first_stage; stages > 1)
    return plain::launch_blocks(context, label, 1, plain::BlockShape(1), 0,
                                plain::StagesKernel<Body>{body, context.state().halt, schedule.device_bounds() + stage,
                                                          stages, forward ? 1 : -1, threads_per_item});

  // Threads start at a round number of items, so that their loads line up with the slices of a matrix.
  const Offset begin = schedule.bounds()[stage];
  const Offset origin = (begin - begin % plain::block_threads) * threads_per_item;
  for_each(context, label, Offset{schedule.bounds()[stage + 1]} * threads_per_item - origin,
           plain::OneStage<Body>{body, origin, begin * threads_per_item});
}

/// Reads data that will not be needed again soon. Kokkos has no way to tell the caches so.
template <class T>
KOKKOS_INLINE_FUNCTION T load_once(const T* place) {
  return *place;
}

/// Only the host loops prefetch.
KOKKOS_INLINE_FUNCTION void read_ahead(const void* /*place*/) {}

}  // namespace kola::detail
