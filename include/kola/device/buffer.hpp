#pragma once

#include <algorithm>
#include <cstddef>
#include <kola/device/context.hpp>
#include <kola/device/device_scope.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace kola {

/// A typed array on a View, whose memory only ever grows. Items are not initialised.
template <class T, class Space = MemorySpace>
class Buffer {
 public:
  using view_type = Kokkos::View<T*, Space>;

  /// `label` names the memory for Kokkos Tools. @throws OutOfMemory
  explicit Buffer(std::size_t size = 0, const Context& context = {}, std::string label = "kola::Buffer")
      : context_(context), label_(std::move(label)) {
    resize(size);
  }

  Buffer(Buffer&& other) noexcept : context_(other.context_) { swap(other); }

  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }

  ~Buffer() {
    if (capacity() == 0) return;
    const detail::DeviceScope device;  // Kokkos 4 changes the current GPU when it frees
    memory_ = view_type();
  }

  /// Changes the size and keeps the items that still fit. Growth past the capacity takes at least half
  /// as much again, so that a size which creeps up soon stops allocating. @throws OutOfMemory
  void resize(std::size_t size) {
    if (size > capacity()) reserve(std::max(size, capacity() + capacity() / 2));
    size_ = size;
  }

  /// Grows the capacity to `count` items. That moves the items, and may wait for the device.
  /// @throws OutOfMemory
  void reserve(std::size_t count) {
    if (count <= capacity()) return;
    const detail::DeviceScope device;
    view_type grown;
    auto charge = detail::charge(context_, count, sizeof(T), std::is_same_v<Space, MemorySpace>, [&] {
      grown = view_type(Kokkos::view_alloc(Kokkos::WithoutInitializing, label_), count);
    });
    if (size_ > 0) {
      detail::copy_bytes(context_, grown.data(), data(), size_ * sizeof(T));
      context_.fence();
    }
    memory_ = grown;
    charge_ = std::move(charge);
  }

  void clear() { size_ = 0; }

  void swap(Buffer& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(label_, other.label_);
    std::swap(memory_, other.memory_);
    std::swap(charge_, other.charge_);
    std::swap(size_, other.size_);
  }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return memory_.extent(0); }
  bool empty() const { return size_ == 0; }
  const Context& context() const { return context_; }

  T* data() { return memory_.data(); }
  const T* data() const { return memory_.data(); }

  /// The first size() items. The View keeps its memory alive, but does not follow a later growth.
  view_type view() { return view_type(memory_, Kokkos::make_pair(std::size_t{0}, size_)); }
  typename view_type::const_type view() const { return view_type(memory_, Kokkos::make_pair(std::size_t{0}, size_)); }

 private:
  Context context_;
  std::string label_;
  view_type memory_;
  detail::MemoryCharge charge_;
  std::size_t size_ = 0;
};

}  // namespace kola
