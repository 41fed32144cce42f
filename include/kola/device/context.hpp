#pragma once

#include <cstddef>
#include <functional>
#include <kola/base/communicator.hpp>
#include <kola/device/spaces.hpp>
#include <memory>

namespace kola {

namespace detail {
struct ContextState;
}

/// Where work runs: an execution-space instance, a communicator and scratch memory.
///
/// Copies refer to the same context. Objects keep the context that they were made with and order all
/// their work on it. One host thread at a time may use a context and its objects, and all of them
/// must be destroyed before Kokkos::finalize. They work on the GPU that Kokkos chose, from any thread, and leave
/// the thread's current GPU as it was.
class Context {
 public:
  /// The context that all objects share unless given another: Kokkos's default instance, on one rank.
  /// @throws UsageError if Kokkos is not initialised.
  Context();

  /// A new context on `space`, such as `Kokkos::Cuda(stream)`.
  /// @throws UsageError if the stream is of another GPU than Kokkos's default instance.
  explicit Context(const ExecutionSpace& space, const Communicator& communicator = {});

  /// A new context on Kokkos's default instance, for the ranks of `communicator`.
  /// @throws UsageError if Kokkos is not initialised.
  explicit Context(const Communicator& communicator);

  // No move operations: a context is never empty.
  Context(const Context&) = default;
  Context& operator=(const Context&) = default;
  ~Context() = default;

  /// A new context on a stream of its own. Only CUDA has streams; other back ends run its work in turn.
  static Context on_new_stream(const Communicator& communicator = {});

  /// "cuda", "hip", "sycl", "openmp" or "cpu".
  static const char* backend();

  /// How many GPUs this process sees, or 1 on a host back end, and on HIP and SYCL before Kokkos 4.3.
  /// May precede Kokkos::initialize.
  static int device_count();

  const ExecutionSpace& execution_space() const;
  const Communicator& communicator() const;

  /// Makes the host wait for the work queued on this context, and for no other.
  void fence() const;

  /// The device memory that this context's objects and its scratch memory hold now.
  std::size_t allocated_bytes() const;

  /// The most that allocated_bytes() has been.
  std::size_t peak_bytes() const;

  /// Frees the scratch memory that is kept for the next setup. May wait for the whole device.
  void release_unused_memory() const;

  friend bool operator==(const Context& a, const Context& b) { return a.state_ == b.state_; }
  friend bool operator!=(const Context& a, const Context& b) { return !(a == b); }

  /// @cond INTERNAL
  /// For Kola's own sources.
  detail::ContextState& state() const { return *state_; }
  /// @endcond

 private:
  std::shared_ptr<detail::ContextState> state_;
};

namespace detail {

/// Counts its bytes in a context's allocated_bytes() for as long as it lives.
using MemoryCharge = std::shared_ptr<void>;

/// Calls `allocate`, which makes a View of `count` items. @throws OutOfMemory
MemoryCharge charge(const Context& context, std::size_t count, std::size_t item_bytes, bool on_device,
                    const std::function<void()>& allocate);

/// Queues a copy between any two memory spaces.
void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes);

}  // namespace detail

}  // namespace kola
