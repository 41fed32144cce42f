#include "sparse/spmv/bundled_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/instantiate.hpp"
#include "sparse/spmv/stores.hpp"

namespace kola::detail {

template <class Value>
BundledRows<Value>::BundledRows(const Context& context, Index rows)
    : context_(context), rows_(rows), windows_(context_, (static_cast<std::size_t>(rows_) + height - 1) / height) {}

template <class Value>
std::optional<BundledRows<Value>> BundledRows<Value>::of(const Context& context, const BlockRows<Value>& rows) {
  constexpr double most_padding_for_an_entry = 0.1;
  constexpr double most_padding_for_a_row = 6;  // about what the end of its loop would cost

  BundledRows copy(context, rows.rows);
  copy.for_each_window("kola::AMG::sort_windows",
                       [&](Window& window, Index first, int count) { sort_rows(window, rows, first, count); });
  std::size_t tiers = 0;
  std::for_each_n(copy.windows_.data(), copy.windows_.size(), [&](Window& window) {
    window.first_tier = std::exchange(tiers, std::accumulate(window.lengths, window.lengths + bundles, tiers));
  });
  const auto entries = static_cast<double>(rows.entries);
  const double padding = static_cast<double>(tiers) * lanes - entries;
  if (padding > most_padding_for_an_entry * entries + most_padding_for_a_row * rows.rows) return {};

  copy.tiers_ = Array<Tier>(copy.context_, tiers);
  copy.for_each_window("kola::AMG::fill_bundles",
                       [&](const Window& window, Index first, int count) { copy.fill(window, rows, first, count); });
  return copy;
}

template <class Value>
template <class Work>
void BundledRows<Value>::for_each_window(const char* label, const Work& work) const {
  const int parts = parts_for(context_, rows_, team_items_per_part);
  for_range(context_, label, 0, static_cast<Offset>(windows_.size()), parts, [this, work](Offset i) {
    const auto first = static_cast<Index>(i * height);
    work(windows_.data()[i], first, smaller(height, rows_ - first));
  });
}

// Counting the keys below each needs no branches. Very long rows need not be told apart, so 16 bits hold a key.
template <class Value>
void BundledRows<Value>::sort_rows(Window& window, const Graph& graph, Index first, int count) {
  constexpr Offset longest_told_apart = INT16_MAX / height;
  Offset lengths[height] = {};
  std::int16_t keys[height];
  for (int i = 0; i < count; ++i) lengths[i] = graph.owned_length(first + i);
  for (int i = 0; i < height; ++i)
    keys[i] = static_cast<std::int16_t>(i - smaller(lengths[i], longest_told_apart) * height);
  window = {};
  for (int i = 0; i < height; ++i) {
    std::uint16_t place = 0;
    for (const std::int16_t key : keys) place += key < keys[i] ? 1 : 0;
    window.places[i] = static_cast<std::uint8_t>(place);
    window.lengths[place / lanes] = larger(window.lengths[place / lanes], lengths[i]);
  }
}

template <class Value>
void BundledRows<Value>::fill(const Window& window, const BlockRows<Value>& matrix, Index first, int count) const {
  if (window.lengths[0] == 0) return;
  Index longest = first;
  while (window.places[longest - first] != 0) ++longest;
  Tier padding = {};
  std::fill_n(padding.columns, lanes, matrix.columns[matrix.begin(longest)]);
  Tier* starts[bundles + 1] = {tiers_.data() + window.first_tier};
  for (int bundle = 0; bundle < bundles; ++bundle)
    starts[bundle + 1] = std::fill_n(starts[bundle], window.lengths[bundle], padding);

  for (int i = 0; i < count; ++i) {
    Tier* tier = starts[window.places[i] / lanes];
    const int lane = window.places[i] % lanes;
    for (Offset k = matrix.begin(first + i), end = k + matrix.owned_length(first + i); k < end; ++k, ++tier) {
      KOLA_NO_VECTORS;
      tier->columns[lane] = matrix.columns[k];
      tier->values[lane] = matrix.values[k];
    }
  }
}

template <class Value>
void BundledRows<Value>::unpack(const BlockRows<Value>& matrix) const {
  for_each_window("kola::AMG::unpack_bundles", [&](const Window& window, Index first, int count) {
    for (int i = 0; i < count; ++i) {
      const Tier* tier =
          tiers_.data() + std::accumulate(window.lengths, window.lengths + window.places[i] / lanes, window.first_tier);
      for (Offset k = 0; k < matrix.owned_length(first + i); ++k)
        matrix.values[matrix.begin(first + i) + k] = tier[k].values[window.places[i] % lanes];
    }
  });
}

template <class Value>
template <class Store>
void BundledRows<Value>::multiply(const char* label, const Value* x, const Store& store) const {
  for_each_window(label, [tiers = tiers_.data(), x, store](const Window& window, Index first, int count) {
    Value by_length[height];
    const Tier* tier = tiers + window.first_tier;
    for (int bundle = 0; bundle < bundles; ++bundle) {
      Value sums[lanes] = {};
      for (const Tier* end = tier + window.lengths[bundle]; tier < end; ++tier) {
        KOLA_NO_VECTORS;  // but across the lanes
        read_ahead(tier);
        for (int lane = 0; lane < lanes; ++lane) sums[lane] += tier->values[lane] * x[tier->columns[lane]];
      }
      std::copy_n(sums, lanes, by_length + bundle * lanes);
    }
    for (int i = 0; i < count; ++i) store(first + i, by_length[window.places[i]]);
  });
}

#define KOLA_MAKE(Value)                                                                                   \
  template class BundledRows<Value>;                                                                       \
  template void BundledRows<Value>::multiply(const char*, const Value*, const StoreProduct<Value>&) const; \
  template void BundledRows<Value>::multiply(const char*, const Value*, const Relax<Value>&) const;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
