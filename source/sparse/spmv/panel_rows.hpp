// The product of compressed rows with a Panel. Each entry that is read serves a whole pack, so no other layout pays.
#pragma once

#include "sparse/block_matrix.hpp"
#include "vector/panel.hpp"

namespace kola::detail {

/// result = addend + sign × product.
template <class Value>
struct StorePanel {
  Pack<Value>* result;
  const Pack<Value>* addend;  ///< Null for none.
  RealOf<Value> sign;
  const Offset* nodes = nullptr;  ///< The node of the result for each of the matrix. Null if they are the same.
};

/// A team takes one pack of `H` scalar rows, which share their reads of x. A width of zero is read at run time.
template <class Value, int H, int fixed_width>
struct PanelRows {
  static constexpr int look_ahead = 16;  ///< Entries, for the gathers.

  BlockRows<Value> matrix;
  const Pack<Value>* x;
  int packs;
  StorePanel<Value> store;

  KOLA_DEVICE void operator()(const Team& team, Offset item) const {
    const int width = fixed_width > 0 ? fixed_width : matrix.width;
    const auto first_row = static_cast<Index>(item / packs) * H;
    const int pack = static_cast<int>(item % packs);
    const Index node = first_row / matrix.height;
    const int a = first_row % matrix.height;
    const Index* columns = matrix.columns + matrix.begin(node);
    const Value* values = matrix.row(node, a);
    const Offset stride = matrix.length(node) * width;
    const Offset length = matrix.owned_length(node);
    [[maybe_unused]] const Offset last = matrix.entries - 1 - matrix.begin(node);
    Pack<Value> sums[H] = {};
    for (Offset k = team.lane; k < length; k += team.size) {
      const Pack<Value>* factors = x + static_cast<std::size_t>(columns[k]) * width * packs + pack;
      KOLA_NO_VECTORS;
      KOLA_PREFETCH(x + static_cast<std::size_t>(columns[smaller<Offset>(k + look_ahead, last)]) * width * packs +
                    pack);
      for (int b = 0; b < width; ++b) {
        KOLA_NO_VECTORS;
        const Pack<Value> factor = factors[b * packs];
        KOLA_UNROLL
        for (int i = 0; i < H; ++i) sums[i].add(values[i * stride + k * width + b], factor);
      }
    }
    const std::size_t row =
        static_cast<std::size_t>(store.nodes != nullptr ? store.nodes[node] : node) * matrix.height + a;
    KOLA_UNROLL
    for (int i = 0; i < H; ++i) {
      KOLA_UNROLL
      for (Value& sum : sums[i].at) sum = team.sum(sum);
      if (team.lane != 0) continue;
      Pack<Value> result = store.addend != nullptr ? store.addend[(row + i) * packs + pack] : Pack<Value>{};
      result.add(Value(store.sign), sums[i]);
      store.result[(row + i) * packs + pack] = result;
    }
  }
};

/// By the matrix's owned columns.
template <class Value>
void multiply_panel(const Context& context, const BlockRows<Value>& matrix, const Pack<Value>* x, int packs,
                    const StorePanel<Value>& store) {
  const Offset items = matrix.rows * matrix.height * packs;
  const int lanes = lanes_for(smaller(matrix.mean_length() / 2, threads_to_fill_device / larger<Offset>(items, 1)));
  const auto launch_with = [&](Offset count, const auto& rows) {
    for_each_team(context, "kola::Product::panel", count, lanes, rows);
  };
  const bool by_threes = matrix.height % 3 == 0 && (!on_gpu || items > 3 * threads_to_fill_device);
  if (by_threes && matrix.width == 3) return launch_with(items / 3, PanelRows<Value, 3, 3>{matrix, x, packs, store});
  if (by_threes && matrix.width == 6) return launch_with(items / 3, PanelRows<Value, 3, 6>{matrix, x, packs, store});
  if (matrix.width == 1) return launch_with(items, PanelRows<Value, 1, 1>{matrix, x, packs, store});
  if (matrix.width == 6) return launch_with(items, PanelRows<Value, 1, 6>{matrix, x, packs, store});
  launch_with(items, PanelRows<Value, 1, 0>{matrix, x, packs, store});
}

}  // namespace kola::detail
