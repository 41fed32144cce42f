// Reading and checking one rank's indices. Faults are InputErrors that name their place.
#pragma once

#include <kola/device/input_array.hpp>

#include "sparse/input/distribute.hpp"

namespace kola::detail {

/// Item `i`, for a message.
GlobalIndex item_of(const Context& context, InputIndices input, std::int64_t i);

/// Copies indices of either width. One that `To` cannot hold becomes -1, which every check refuses.
template <class To>
void convert(const Context& context, InputIndices input, To* output) {
  if (input.item_bytes() == sizeof(To)) return copy_bytes(context, output, input.data(), input.size() * sizeof(To));
  using From = std::conditional_t<sizeof(To) == 4, std::int64_t, std::int32_t>;
  Array<From> staging;
  const From* items = on_device(context, input.data(), input.size(), staging);
  const bool is_unsigned_32 = !input.is_signed() && sizeof(From) == 4;
  for_each(
      context, "kola::Pattern::convert", static_cast<Offset>(input.size()), KOLA_LAMBDA(Offset i) {
        const std::int64_t item = is_unsigned_32 ? std::int64_t{static_cast<std::uint32_t>(items[i])} : items[i];
        output[i] = static_cast<To>(item) == item ? static_cast<To>(item) : -1;
      });
}

void check_shape(const Shape& shape);
void check_sizes(Index rows, InputIndices offsets, InputIndices columns);

/// `input` is what the graph's offsets were converted from. Its columns are not read.
void check_offsets(const Context& context, const Graph& graph, InputIndices input, GlobalIndex first_row);

/// Where entries may lie.
struct Bounds {
  GlobalIndex rows;
  GlobalIndex columns;
  Triangle triangle;

  static Bounds of(const Shape& shape) { return {shape.range.size(), shape.domain.size(), shape.triangle}; }

  KOKKOS_INLINE_FUNCTION bool hold(GlobalIndex row, GlobalIndex column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns &&
           !(triangle == Triangle::upper && column < row) && !(triangle == Triangle::lower && column > row);
  }

  [[noreturn]] void refuse(GlobalIndex row, GlobalIndex column) const;
};

}  // namespace kola::detail
