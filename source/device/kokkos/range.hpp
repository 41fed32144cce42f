// Kernels of independent items, on a Kokkos::RangePolicy.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "base/scalar_math.hpp"
#include "device/context_state.hpp"
#include "device/kokkos/cuda_hints.hpp"
#include "device/macros.hpp"
#include "device/runtime.hpp"

namespace kola::detail::plain {

/// The threads of a block on a GPU: a multiple of every vendor's warp, and within every vendor's limit.
inline constexpr int block_threads = 256;

/// An index of a loop that may step past the largest Offset.
using Counter = std::make_unsigned_t<Offset>;

inline std::int64_t divide_up(std::int64_t count, std::int64_t divisor) { return (count + divisor - 1) / divisor; }

/// How many items each of `threads` should take in turn, so that it sets itself up once for them all. That pays only
/// while enough threads remain to fill the device several times.
inline int items_per_thread(std::int64_t threads, int most, std::int64_t fewest_threads) {
  return static_cast<int>(std::clamp<std::int64_t>(threads / fewest_threads, 1, most));
}

/// See HaltScope.
KOLA_DEVICE bool is_halted(const int* halt) { return halt != nullptr && *halt != 0; }

template <class Policy, class Kernel>
void launch(const char* label, const Policy& policy, const Kernel& kernel) {
  // Without the hint, Kokkos passes a large functor through constant memory, and the host waits for the last one.
  const auto light = Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  const DeviceScope device;
  Kokkos::parallel_for(label, light, kernel);
  restore_cache_split(light, kernel);
}

/// Each block of threads takes `rounds` consecutive blocks of items.
template <class Body>
struct RangeKernel {
  Body body;
  const int* halt;
  Offset count;
  int rounds;

  KOLA_DEVICE void operator()(Offset thread) const {
    if (is_halted(halt)) return;
    const Counter first = static_cast<Counter>(thread) / block_threads * block_threads * rounds;
    const auto end = smaller<Counter>(first + block_threads * rounds, count);
    KOLA_NO_UNROLL
    for (Counter i = first + static_cast<Counter>(thread) % block_threads; i < end; i += block_threads)
      body(static_cast<Offset>(i));
  }
};

template <class Body>
void launch_range(const ExecutionSpace& space, const int* halt, const char* label, Offset count, const Body& body) {
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Offset>, Kokkos::LaunchBounds<block_threads>>;
  if (count == 0) return;
  const int rounds = items_per_thread(count, 2, 1 << 18);
  const std::int64_t threads = std::min<std::int64_t>(divide_up(count, block_threads * rounds) * block_threads, count);
  launch(label, Policy(space, 0, static_cast<Offset>(threads)), RangeKernel<Body>{body, halt, count, rounds});
}

}  // namespace kola::detail::plain
