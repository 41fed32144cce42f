#pragma once

#include <algorithm>
#include <cstddef>
#include <kola/device/buffer.hpp>
#include <string>

namespace kola {

/// A Buffer on the device with a twin in pinned host memory. The two are separate on every back end,
/// so a forgotten copy shows on a CPU as it would on a GPU.
template <class T>
class MirroredBuffer {
 public:
  /// @throws OutOfMemory
  explicit MirroredBuffer(std::size_t size = 0, const Context& context = {},
                          const std::string& label = "kola::MirroredBuffer")
      : device_(size, context, label), host_(size, context, label + "::host") {}

  /// As Buffer::resize, on both sides.
  void resize(std::size_t size) {
    if (size > capacity()) reserve(std::max(size, capacity() + capacity() / 2));
    device_.resize(size);
    host_.resize(size);
  }

  /// As Buffer::reserve, on both sides.
  void reserve(std::size_t count) {
    device_.reserve(count);
    host_.reserve(count);
  }

  /// Queues a copy from host to device. Leave the host side alone until the context has got that far.
  void copy_to_device() { detail::copy_bytes(context(), device_.data(), host_.data(), size() * sizeof(T)); }

  /// Queues a copy from device to host. Fence the context, or wait for an Event, before reading it.
  void copy_to_host() { detail::copy_bytes(context(), host_.data(), device_.data(), size() * sizeof(T)); }

  std::size_t size() const { return device_.size(); }
  std::size_t capacity() const { return host_.capacity(); }
  const Context& context() const { return device_.context(); }

  auto device_view() { return device_.view(); }
  auto device_view() const { return device_.view(); }
  auto host_view() { return host_.view(); }
  auto host_view() const { return host_.view(); }

 private:
  Buffer<T> device_;
  Buffer<T, PinnedSpace> host_;
};

}  // namespace kola
