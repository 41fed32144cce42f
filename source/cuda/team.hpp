// The teams of device/team.hpp on CUDA: aligned parts of a warp, whose scratch is shared memory if that suffices.
#pragma once

#include "cuda/launch.hpp"
#include "device/lanes.hpp"

namespace kola::detail {

static_assert(most_lanes <= warp_threads);

class Team {
 public:
  __device__ explicit Team(int lanes)
      : lane(threadIdx.x & (lanes - 1)),
        size(lanes),
        first_(threadIdx.x % warp_threads - lane),
        mask_(~0U >> (warp_threads - lanes) << first_) {}

  const int lane;
  const int size;

  __device__ Offset item() const { return static_cast<Offset>(wide_item()); }
  __device__ bool has_item(Offset count) const { return wide_item() < count; }

  __device__ void sync() const {
    if (size > 1) __syncwarp(mask_);
  }

  __device__ Tally tally(bool flag) const {
    const unsigned holders = (size > 1 ? __ballot_sync(mask_, flag) >> first_ : flag) & mask_ >> first_;
    return {__popc(holders & ((1U << lane) - 1)), __popc(holders)};
  }

  template <class T>
  __device__ T from(const T& value, int source) const {
    sync();
    return shuffle(value, source);
  }

  /// Both partners of a step join the same two results, so a commutative join leaves all lanes equal.
  template <class Result>
  __device__ Result join(Result result) const {
    for (int distance = size / 2; distance > 0; distance /= 2) result.join(shuffle(result, lane ^ distance));
    return result;
  }

  template <class T>
  __device__ T sum(const T& term) const {
    return join(Sums<T>{{term}})[0];
  }

  __device__ Index claim(Index* place, Index vacant, Index key) const {
    const Index held = *static_cast<volatile Index*>(place);
    if (held != vacant) return held;
    if (size > 1) return atomicCAS(place, vacant, key);
    *place = key;
    return vacant;
  }

 private:
  template <class T>
  __device__ T shuffle(T value, int source) const {
    if (size == 1) return value;
    int words[sizeof(T) / sizeof(int)];
    memcpy(words, &value, sizeof(T));
    for (int& word : words) word = __shfl_sync(mask_, word, first_ + source);
    memcpy(&value, words, sizeof(T));
    return value;
  }

  __device__ std::int64_t wide_item() const { return global_thread() >> (__ffs(size) - 1); }

  int first_;
  unsigned mask_;
};

template <class Body>
__global__ void __launch_bounds__(block_threads)
    team_kernel(const int* halt, Offset count, int lanes, const Body body) {
  const Team team(lanes);
  if (may_start(halt) && team.has_item(count)) body(team, team.item());
}

template <class Body>
__global__ void shared_scratch_kernel(const int* halt, Offset count, int lanes, int bytes, const Body body) {
  extern __shared__ __align__(16) char shared_scratch[];
  const Team team(lanes);
  if (may_start(halt) && team.has_item(count))
    body(team, team.item(), shared_scratch + (threadIdx.x >> (__ffs(lanes) - 1)) * bytes);
}

template <class Body>
struct WithGlobalScratch {
  Body body;
  Offset first;
  char* scratch;
  std::size_t bytes;

  __device__ void operator()(const Team& team, Offset i) const { body(team, first + i, scratch + i * bytes); }
};

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int lanes, const Body& body) {
  launch(context, label, team_kernel<Body>, {blocks_for(std::int64_t{count} * lanes, block_threads), block_threads},
         count, lanes, body);
}

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int lanes, std::size_t bytes,
                   const Body& body) {
  constexpr std::size_t most_shared_bytes = 48 << 10;
  constexpr std::size_t most_global_bytes = 64 << 20;
  bytes = (bytes + 15) / 16 * 16;
  for (int threads = 128; threads >= warp_threads; threads /= 2)
    if (const std::size_t shared = threads / lanes * bytes; shared <= most_shared_bytes)
      return launch(context, label, shared_scratch_kernel<Body>,
                    {blocks_for(std::int64_t{count} * lanes, threads), threads, shared}, count, lanes,
                    static_cast<int>(bytes), body);

  const auto batch = static_cast<Offset>(smaller<std::size_t>(most_global_bytes / bytes + 1, count));
  const Array<char> scratch(context, batch * bytes);
  for (Offset first = 0; first < count; first += smaller(batch, count - first))
    for_each_team(context, label, smaller(batch, count - first), lanes,
                  WithGlobalScratch<Body>{body, first, scratch.data(), bytes});
}

}  // namespace kola::detail
