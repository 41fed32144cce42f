// Arrays with an item for each column that a rank's rows reach: those that it owns, and then its ghosts. All is
// collective.
#pragma once

#include "parallel/exchange.hpp"
#include "sparse/block_pattern.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {

/// Room for `width` values a column. All ranks hear if memory runs out.
template <class T>
Array<T> for_all_columns(const BlockPattern& pattern, int width) {
  return made_collectively(pattern.ranks(), [&] {
    return Array<T>(pattern.context(), static_cast<std::size_t>(pattern.all_columns()) * width);
  });
}

/// Gives the ghosts their owners' values.
template <class T>
void update_ghosts(const BlockPattern& pattern, T* items, int width) {
  const Route* halo = pattern.halo();
  if (halo == nullptr) return;
  Exchange<T> exchange = made_collectively(pattern.ranks(), [&] { return Exchange<T>(*halo, width); });
  exchange.forward(items, items + static_cast<std::size_t>(pattern.owned_columns()) * width);
  pattern.context().fence();  // before the message buffers go
}

/// From the values of the owned columns.
template <class T>
Array<T> with_ghost_values(const BlockPattern& pattern, const T* owned, int width = 1) {
  Array<T> all = for_all_columns<T>(pattern, width);
  copy_bytes(pattern.context(), all.data(), owned, sizeof(T) * width * pattern.owned_columns());
  update_ghosts(pattern, all.data(), width);
  return all;
}

/// From value(column), which the owner of each column computes.
template <class Value>
Array<double> on_all_columns(const BlockPattern& pattern, const Value& value) {
  Array<double> all = for_all_columns<double>(pattern, 1);
  for_each(pattern.context(), "kola::Pattern::on_all_columns", pattern.owned_columns(),
           store_rows(each_row(value), Overwrite<double>{all.data()}));
  update_ghosts(pattern, all.data(), 1);
  return all;
}

}  // namespace kola::detail
