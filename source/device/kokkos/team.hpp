// The Team of device/team.hpp in plain Kokkos: the vector lanes of one thread of a Kokkos::TeamPolicy. A Kokkos team,
// which holds several such threads, is called a block here.
//
// A GPU runs a kernel's body on every vector lane. A CPU runs it once for all of them, so there a team has one lane.
#pragma once

#include "device/kokkos/cuda_hints.hpp"
#include "device/lanes.hpp"
#include "device/macros.hpp"
#include "device/results.hpp"

namespace kola::detail {
namespace plain {

using Member = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

/// The Kokkos reducer of a result of results.hpp.
template <class Result>
class Joiner {
 public:
  using reducer = Joiner;
  using value_type = Result;
  using result_view_type = Kokkos::View<Result, MemorySpace, Kokkos::MemoryUnmanaged>;

  KOKKOS_INLINE_FUNCTION explicit Joiner(Result& result) : result_(&result) {}

  KOKKOS_INLINE_FUNCTION void init(Result& result) const { result = Result(); }
  KOKKOS_INLINE_FUNCTION void join(Result& result, const Result& other) const { result.join(other); }
  KOKKOS_INLINE_FUNCTION Result& reference() const { return *result_; }
  KOKKOS_INLINE_FUNCTION result_view_type view() const { return result_view_type(result_); }
  KOKKOS_INLINE_FUNCTION bool references_scalar() const { return true; }

 private:
  Result* result_;
};

}  // namespace plain

class Team {
 public:
  /// The scratch memory through which from() passes values. Its two slots take turns, so that one barrier both shows a
  /// value and frees the slot of the one before.
  struct alignas(16) Mailbox {
    char slots[2][32];
  };

  /// A team of one lane.
  Team() = default;

  /// The lanes of `member`, whose policy has that vector length. Only from() needs the mailbox.
  KOLA_DEVICE Team(const plain::Member& member, int lanes, Mailbox* mailbox = nullptr)
      : size(lanes), member_(&member), mailbox_(mailbox) {
    plain::hoist_lane_mask();
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, lanes), [&](int own) { lane = own; });
  }

  int lane = 0;
  int size = 1;

  KOLA_DEVICE void sync() const {
    if (size == 1) return;
    // Kokkos ends a vector loop with a barrier. It has none where lanes run in lockstep, so memory needs a fence there.
    if constexpr (KOLA_WITH_CUDA == 0) Kokkos::memory_fence();
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(*member_, 0), [](int /*lane*/) {});
  }

  KOLA_DEVICE Tally tally(bool flag) const {
    static_assert(most_lanes <= 8 * sizeof(Flags::bits));
    if (size == 1) return {0, flag ? 1 : 0};
    const unsigned own = 1U << lane;
    const unsigned holders = join(Flags{flag ? own : 0}).bits;
    return {count_bits(holders & (own - 1)), count_bits(holders)};
  }

  template <class T>
  KOLA_DEVICE T from(T value, int source) const {
    static_assert(sizeof(T) <= sizeof(Mailbox::slots[0]));
    if (size == 1) return value;
    turn_ ^= 1;
    T* shared = reinterpret_cast<T*>(mailbox_->slots[turn_]);
    if (lane == source) *shared = value;
    sync();
    return *shared;
  }

  template <class Result>
  KOLA_DEVICE Result join(const Result& own) const {
    if (member_ == nullptr) return own;
    Result all;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(*member_, size), [&](int /*lane*/, Result& result) { result = own; },
        plain::Joiner<Result>(all));
    return all;
  }

  template <class T>
  KOLA_DEVICE T sum(const T& term) const {
    return join(Sums<T>{{term}})[0];
  }

  KOLA_DEVICE Index claim(Index* place, Index vacant, Index key) const {
    const Index held = *static_cast<volatile Index*>(place);
    if (held != vacant) return held;
    if (size > 1) return Kokkos::atomic_compare_exchange(place, vacant, key);
    *place = key;
    return vacant;
  }

 private:
  const plain::Member* member_ = nullptr;
  Mailbox* mailbox_ = nullptr;
  mutable int turn_ = 0;
};

}  // namespace kola::detail
