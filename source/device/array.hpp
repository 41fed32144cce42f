#pragma once

#include <cstddef>
#include <cstdint>
#include <kola/device/context.hpp>
#include <memory>
#include <utility>
#include <vector>

#include "device/context_state.hpp"
#include "device/runtime.hpp"

namespace kola::detail {

/// Memory from the context's arena, which goes back with its last owner. Null for no bytes. @throws OutOfMemory
inline std::shared_ptr<void> borrow(const Context& context, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  return {context.state().arena.borrow(bytes),
          [context](const void* memory) { context.state().arena.give_back(memory); }};
}

/// Uninitialised device memory, borrowed from a context's arena. Constness is shallow, as a View's is.
template <class T>
class Array {
 public:
  Array() = default;

  Array(const Context& context, std::size_t size) : memory_(borrow(context, size * sizeof(T))), size_(size) {}

  Array(std::shared_ptr<void> memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}
  Array(Array&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}

  Array& operator=(Array&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  ~Array() = default;

  /// Null if the array is empty.
  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// A second owner of the same memory.
  Array share() const { return {memory_, size_}; }
  const std::shared_ptr<void>& memory() const { return memory_; }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

template <class T>
Array<T> zeros(const Context& context, std::size_t size) {
  Array<T> array(context, size);
  if (size > 0) clear_bytes(context.execution_space(), array.data(), size * sizeof(T));
  return array;
}

/// Waits for the context.
template <class T>
Array<T> upload(const Context& context, const std::vector<T>& items) {
  Array<T> array(context, items.size());
  copy_bytes(context, array.data(), items.data(), items.size() * sizeof(T));
  context.fence();
  return array;
}

/// Waits for the context.
template <class T>
std::vector<T> download(const Context& context, const T* items, std::size_t count) {
  std::vector<T> copy(count);
  copy_bytes(context, copy.data(), items, count * sizeof(T));
  context.fence();
  return copy;
}

/// Waits for the context.
template <class T>
T download(const Context& context, const T* item) {
  static_assert(sizeof(T) <= largest_result);
  void* pinned = context.state().result.data();
  copy_bytes(context, pinned, item, sizeof(T));
  context.fence();
  return *static_cast<const T*>(pinned);
}

/// A caller's array where kernels can read it: in place, or copied into `staging`.
template <class T>
const T* on_device(const Context& context, const void* items, std::size_t count, Array<T>& staging) {
  if (count == 0) return nullptr;
  if (is_on_device(items) && reinterpret_cast<std::uintptr_t>(items) % alignof(T) == 0)
    return static_cast<const T*>(items);
  staging = Array<T>(context, count);
  copy_bytes(context, staging.data(), items, count * sizeof(T));
  return staging.data();
}

/// Turns the counts in all but the last item into offsets, and returns their total. Waits for the context.
inline Offset counts_to_offsets(const Context& context, Offset* counts, std::size_t count) {
  exclusive_scan(context, counts, count);
  return download(context, counts + count);
}

}  // namespace kola::detail
