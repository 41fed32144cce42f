// The launches of device/launch.hpp on CUDA. They go straight to the context's stream, as Kokkos's own
// cannot finish a reduction on the device, fix a block's shape or overlap one launch with the last.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "cuda/check.hpp"
#include "device/macros.hpp"
#include "device/results.hpp"
#include "device/schedule.hpp"

namespace kola::detail {

inline constexpr int warp_threads = 32;
inline constexpr int block_threads = 256;
inline constexpr int reduction_threads = 512;

// Of reductions with small results, on each multiprocessor. Turing's hold only 1024 threads.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
inline constexpr int resident_reductions = 2;
#else
inline constexpr int resident_reductions = 3;
#endif

struct LaunchShape {
  std::int64_t blocks;
  int threads;
  std::size_t shared_bytes = 0;  ///< Of each block.
};

/// Queues `kernel`, and tells Kokkos Tools of it.
void launch_kernel(const Context& context, const char* label, const void* kernel, const LaunchShape& shape,
                   void** arguments);

/// Leaves to the L1 cache all of each multiprocessor's memory that this kernel can spare. Kokkos 3 sets the whole
/// device to favour shared memory, which starves the gathers of a sparse product.
void prefer_cache(const void* kernel, bool uses_scratch);

/// How many blocks of `kernel` the device runs at once.
int resident_blocks(const void* kernel, int threads);

template <class T>
struct NotDeduced {
  using type = T;
};

template <class... Arguments>
void launch(const Context& context, const char* label, void (*kernel)(const int*, Arguments...),
            const LaunchShape& shape, typename NotDeduced<Arguments>::type... arguments) {
  // No two kernels have the same argument types, so this is once a kernel.
  [[maybe_unused]] static const bool configured =
      (prefer_cache(reinterpret_cast<const void*>(kernel), shape.shared_bytes > 0), true);
  void* addresses[] = {&context.state().halt, &arguments...};
  launch_kernel(context, label, reinterpret_cast<const void*>(kernel), shape, addresses);
}

inline std::int64_t blocks_for(std::int64_t threads, int per_block) { return (threads + per_block - 1) / per_block; }

/// Every kernel starts with this. A kernel may be scheduled while the last one still runs (programmatic
/// dependent launch), and waits here for its results.
__device__ inline bool may_start(const int* halt) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  return halt == nullptr || *halt == 0;
}

__device__ inline std::int64_t global_thread() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

/// Lane 0 receives the join of the warp's results.
template <class Result>
__device__ void join_warp(Result& result) {
  constexpr int words = sizeof(Result) / sizeof(int);
  static_assert(sizeof(Result) % sizeof(int) == 0);
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    int bits[words];
    memcpy(bits, &result, sizeof(Result));
    for (int& word : bits) word = __shfl_down_sync(~0U, word, distance);
    Result other;
    memcpy(&other, bits, sizeof(Result));
    result.join(other);
  }
}

/// Thread 0 receives the join of the block's results.
template <class Result>
__device__ void join_block(Result& result) {
  constexpr int warps = reduction_threads / warp_threads;
  __shared__ __align__(16) char storage[warps * sizeof(Result)];
  auto* of_warps = reinterpret_cast<Result*>(storage);
  join_warp(result);
  if (threadIdx.x % warp_threads == 0) of_warps[threadIdx.x / warp_threads] = result;
  __syncthreads();
  if (threadIdx.x < warp_threads) {
    result = threadIdx.x < warps ? of_warps[threadIdx.x] : Result();
    join_warp(result);
  }
}

template <class Body>
__global__ void __launch_bounds__(block_threads) each_kernel(const int* halt, Offset count, const Body body) {
  if (may_start(halt) && global_thread() < count) body(static_cast<Offset>(global_thread()));
}

/// The block that ends last joins the partial results, in the order of their blocks. Kernels with small
/// results are bound by memory latency, and gain more from a third resident block than they lose in registers.
template <class Result, class Term, class Finish>
__global__ void __launch_bounds__(reduction_threads, sizeof(Result) <= 16 ? resident_reductions : 1)
    reduce_kernel(const int* halt, Offset count, const Term term, const Finish finish, Result* partials,
                  unsigned* finished_blocks) {
  __shared__ bool is_last;
  if (!may_start(halt)) return;
  Result result;
  KOLA_NO_UNROLL
  for (std::int64_t i = global_thread(); i < count; i += gridDim.x * reduction_threads)
    term(static_cast<Offset>(i), result);
  join_block(result);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = result;
    __threadfence();
    is_last = atomicInc(finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  result = Result();
  for (unsigned block = threadIdx.x; block < gridDim.x; block += reduction_threads) result.join(partials[block]);
  join_block(result);
  if (threadIdx.x == 0) finish(result);
}

template <class T, class Term, class Finish>
__global__ void __launch_bounds__(block_threads)
    group_kernel(const int* halt, Offset groups, const Term term, const Finish finish) {
  if (!may_start(halt) || global_thread() / warp_threads >= groups) return;
  const auto group = static_cast<Offset>(global_thread() / warp_threads);
  const int lane = threadIdx.x % warp_threads;
  Sums<T> sum{{term(group, lane, warp_threads)}};
  join_warp(sum);
  if (lane == 0) finish(group, sum[0]);
}

/// One stage, from `begin` to `end`, on any number of blocks; or `stages` of them in turn on one block.
/// Threads start at a multiple of 32 items, so that warps line up with the slices of a matrix.
template <class Body>
__global__ void __launch_bounds__(block_threads)
    wave_kernel(const int* halt, Index begin, Index end, const Index* bounds, int stages, int step,
                int threads_per_item, const Body body) {
  if (!may_start(halt)) return;
  while (true) {
    KOLA_NO_UNROLL
    for (std::int64_t i = std::int64_t{begin - begin % warp_threads} * threads_per_item + global_thread();
         i < Offset{end} * threads_per_item; i += gridDim.x * block_threads)
      if (i >= Offset{begin} * threads_per_item) body(static_cast<Offset>(i));
    if (--stages == 0) return;
    bounds += step;
    begin = bounds[0];
    end = bounds[1];
    __syncthreads();
  }
}

template <class Body>
void for_each(const Context& context, const char* label, Offset count, const Body& body) {
  launch(context, label, each_kernel<Body>, {blocks_for(count, block_threads), block_threads}, count, body);
}

template <class Result, class Term, class Finish>
void reduce(const Context& context, const char* label, Offset count, const Term& term, const Finish& finish) {
  static_assert(sizeof(Result) <= largest_result);
  const auto kernel = reduce_kernel<Result, Term, Finish>;
  static const int most =
      std::min(resident_blocks(reinterpret_cast<const void*>(kernel), reduction_threads), most_partials);
  launch(context, label, kernel,
         {std::clamp<std::int64_t>(blocks_for(count, reduction_threads), 1, most), reduction_threads}, count, term,
         finish, static_cast<Result*>(context.state().partials), context.state().finished_blocks);
}

template <class T, class Term, class Finish>
void sum_in_groups(const Context& context, const char* label, Offset groups, const Term& term, const Finish& finish) {
  launch(context, label, group_kernel<T, Term, Finish>,
         {blocks_for(groups, block_threads / warp_threads), block_threads}, groups, term, finish);
}

template <class Body>
void run_wave(const Context& context, const char* label, const Schedule& schedule, const Schedule::Wave& wave,
              Direction direction, int threads_per_item, const Body& body) {
  const bool forward = direction == Direction::forward;
  const int stage = forward ? wave.first_stage : wave.end_stage - 1;
  const int stages = wave.end_stage - wave.first_stage;
  const Index begin = schedule.bounds()[stage];
  const Index end = schedule.bounds()[stage + 1];
  const std::int64_t threads = std::int64_t{end - begin + begin % warp_threads} * threads_per_item;
  launch(context, label, wave_kernel<Body>, {stages > 1 ? 1 : blocks_for(threads, block_threads), block_threads}, begin,
         end, schedule.device_bounds() + stage, stages, forward ? 1 : -1, threads_per_item, body);
}

/// Reads data that will not be needed again soon, so that it is the first to leave the caches.
template <class T>
KOKKOS_INLINE_FUNCTION T load_once(const T* place) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_arithmetic_v<T>) {
    return __ldcs(place);
  } else {
    return *place;
  }
#else
  return *place;
#endif
}

/// For a CPU's loops. A GPU has other threads to run while it waits for memory.
KOKKOS_INLINE_FUNCTION void read_ahead(const void* /*place*/) {}

}  // namespace kola::detail
