#pragma once

#include <functional>
#include <kola/device/buffer.hpp>
#include <kola/device/event.hpp>

#include "parallel/route.hpp"

namespace kola::detail {

/// Memory that both kernels and MPI can use: on the device if MPI reads that, otherwise pinned.
class MessageBuffer {
 public:
  MessageBuffer(const Context& context, std::size_t bytes);
  void* data() { return on_device_ ? on_device_.get() : pinned_.data(); }

 private:
  std::shared_ptr<void> on_device_;
  Buffer<char, PinnedSpace> pinned_;
};

/// Moves items of `width` values each along a Route, which must outlive it. Both moves are collective.
template <class Scalar>
class Exchange {
 public:
  explicit Exchange(const Route& route, int width = 1)
      : route_(route),
        width_(width),
        picked_(route.context, route.picks.size() * width * sizeof(Scalar)),
        placed_(route.context, route.places.size() * width * sizeof(Scalar)) {}

  /// Sends picks of `from` to places of `to`. What `meanwhile` queues overlaps with the messages: the host
  /// waits for the packing alone.
  void forward(
      const Scalar* from, Scalar* to, const std::function<void()>& meanwhile = [] {});

  /// Adds places of `from` to the picks of `to` that they came from, in the order of the ranks.
  void add_back(const Scalar* from, Scalar* to);

 private:
  const Route& route_;
  int width_;
  MessageBuffer picked_;
  MessageBuffer placed_;
  Event packed_;
};

}  // namespace kola::detail
