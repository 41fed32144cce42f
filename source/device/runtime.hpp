// What Kola needs of a back end beyond kernel launches. Scans, sorts and copies are implemented beside the launches.
// Streams, events and graphs are in source/cuda/, or else in without_streams.cpp and without_events.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <kola/base/index.hpp>
#include <kola/device/context.hpp>
#include <kola/device/device_scope.hpp>
#include <memory>

namespace kola::detail {

inline constexpr bool on_gpu = KOLA_ON_GPU != 0;

/// Whether Replay records graphs, as only native CUDA does.
inline constexpr bool has_graphs = KOLA_WITH_CUDA != 0 && KOLA_PLAIN_KOKKOS == 0;

/// Whether layouts and algorithms are those that suit a GPU. A CPU build can take them too, so as to test them.
inline constexpr bool takes_gpu_paths = KOLA_GPU_PATHS != 0;

inline bool runs_on_one_thread(const Context& context) { return context.execution_space().concurrency() == 1; }

/// Calls `initialize_kokkos`, and then puts back the GPU's cache preference and the thread's current GPU. A thread that
/// had none stays on Kokkos's.
void keep_device_settings(const std::function<void()>& initialize_kokkos);

/// An execution space on a caller's `cudaStream_t`, or the default one for null.
/// @throws UsageError if the stream is of another GPU than Kokkos's, or the back end has no streams.
ExecutionSpace space_on(void* stream);

/// @throws UsageError if `space` runs on another GPU than Kokkos's default instance, where Kola's memory lies.
void require_own_device(const ExecutionSpace& space);

/// An execution space on a new stream, which lives as long as `owner`.
ExecutionSpace new_stream(std::shared_ptr<void>& owner);

/// Waits for the work on `space`. @throws DeviceError if any of it failed.
void wait_for(const ExecutionSpace& space);

/// Whether kernels are known to be able to read `memory` in place.
bool is_on_device(const void* memory);

/// Device memory that a CUDA-aware MPI can show to other processes. @throws OutOfMemory
std::shared_ptr<void> allocate_for_mpi(const Context& context, std::size_t bytes);

/// Queues a write of zeros to device memory.
void clear_bytes(const ExecutionSpace& space, void* memory, std::size_t bytes);

/// Clears the error that a failed allocation leaves in the runtime.
void forget_failed_allocation();

/// Replaces `count` numbers by the sums of those before them, and writes the total after them.
void exclusive_scan(const Context& context, Offset* numbers, std::size_t count);

/// How many bits the numbers below `count` need.
inline int bits_for(Index count) {
  int bits = 0;
  while ((std::int64_t{1} << bits) < count) ++bits;
  return bits;
}

/// Sorts `keys`, which fit in their lowest `bits` bits, and `payload` with them. Equal keys keep their order.
void sort_by_key(const Context& context, std::uint64_t* keys, Offset* payload, std::size_t count, int bits);

/// Orders `items` by their `keys`, which run from 0 to `groups` and are overwritten. Equal keys keep their order.
/// offsets[g] becomes the place of the first item with key g, for each of those keys.
void group_by_key(const Context& context, Index* keys, Index* items, Offset count, Index groups, Offset* offsets);

/// Repeats a fixed sequence of launches as a CUDA graph, which saves the gaps between them.
class Replay {
 public:
  Replay();
  ~Replay();

  /// Forgets the sequence, whose arguments may since have changed. Unless `allowed`, run() only calls.
  void reset(bool allowed);

  /// Queues what `launches` would. The first run calls it, the second records it, and later ones replay.
  /// If it does more than launch and copy on `context`, or CUDA refuses the graph, every run calls it.
  void run(const Context& context, const std::function<void()>& launches);

 private:
  struct Recording;
  std::unique_ptr<Recording> recording_;
};

}  // namespace kola::detail
