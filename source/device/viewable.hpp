// Arrays of which a caller may hold a View. Their memory is not the arena's, so it goes back to the system. `Item` is
// const if the caller may only read.
#pragma once

#include <kola/device/buffer.hpp>

#include "device/array.hpp"

namespace kola::detail {

/// The deleter of such an Array. It frees by being destroyed.
template <class Item>
struct ViewOwner {
  std::shared_ptr<void> buffer;  ///< Outlives the View, since a Buffer frees without changing the current GPU.
  View<Item> view;

  void operator()(void* /*memory*/) const {}
};

template <class Item>
Array<std::remove_const_t<Item>> array_over(const View<Item>& view, std::shared_ptr<void> buffer = nullptr) {
  auto* items = const_cast<std::remove_const_t<Item>*>(view.data());
  return {std::shared_ptr<void>(static_cast<void*>(items), ViewOwner<Item>{std::move(buffer), view}), view.size()};
}

template <class Item>
Array<std::remove_const_t<Item>> viewable_array(const Context& context, std::size_t size, const char* label) {
  const auto buffer = std::make_shared<Buffer<std::remove_const_t<Item>>>(size, context, label);
  return array_over<Item>(buffer->view(), buffer);
}

/// For an array that one of the functions above has made with this `Item`.
template <class Item>
View<Item> view_of(const Array<std::remove_const_t<Item>>& array) {
  return std::get_deleter<ViewOwner<Item>>(array.memory())->view;
}

}  // namespace kola::detail
