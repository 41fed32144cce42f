// The values of a product of blocks, as suits a GPU. A table with a block of sums for each column would leave room for
// few rows at once. So the columns are listed first, and each block then gathers its own terms in registers.
#pragma once

#include "sparse/spgemm/factor_graphs.hpp"

namespace kola::detail {

/// A team for each tile of each block. Its lanes share the left factor's row.
template <class Value>
struct GatheredBlocks {
  static constexpr int tile_height = 3;
  static constexpr int tile_width = 6;
  using Tile = Value[tile_height][tile_width];

  FactorGraphs graphs;
  BlockRows<const Value> left;
  BlockRows<Value> right, product;

  KOKKOS_INLINE_FUNCTION int tiles_across() const { return (product.width + tile_width - 1) / tile_width; }
  KOKKOS_INLINE_FUNCTION int tiles() const { return (product.height + tile_height - 1) / tile_height * tiles_across(); }

  KOLA_DEVICE void operator()(const Team& team, Offset item) const {
    const Offset entry = item / tiles();
    const int top = item % tiles() / tiles_across() * tile_height;
    const int first = item % tiles_across() * tile_width;
    const Index node = product.row_of(entry);
    Tile sums = {};
    for (Offset k = team.lane; k < left.length(node); k += team.size) {
      const RowStretch stretch = graphs.weighted_by(left.begin(node) + k);
      const int place = place_of(product.columns[entry], stretch);
      if (place >= 0) add_term(sums, node, k, top, stretch, place, first);
    }
    KOLA_UNROLL
    for (int a = 0; a < tile_height; ++a) {
      KOLA_UNROLL
      for (int b = 0; b < tile_width; ++b) {
        if (top + a >= product.height || first + b >= product.width) continue;
        const Value sum = team.sum(sums[a][b]);
        if (team.lane == 0) product.row(node, top + a)[(entry - product.begin(node)) * product.width + first + b] = sum;
      }
    }
  }

  /// Where a row of the right factor, which need not be sorted, has this column; or −1.
  KOLA_DEVICE int place_of(Index column, const RowStretch& stretch) const {
    int place = -1;
    for (int j = 0; j < stretch.length; ++j) place = right.columns[stretch.begin + j] == column ? j : place;
    return place;
  }

  /// A tile that reaches past its block repeats the last row or column.
  KOLA_DEVICE void add_term(Tile& sums, Index node, Offset k, int top, const RowStretch& stretch, int place,
                            int first) const {
    const int depth = left.width;
    const Value* weights = left.row(node, 0) + k * depth;
    const Offset weights_in_row = left.length(node) * depth;
    const Value* terms = right.values + (static_cast<std::size_t>(stretch.begin) * depth + place) * right.width;
    for (int c = 0; c < depth; ++c, terms += stretch.length * right.width) {
      Value row[tile_width];
      KOLA_UNROLL
      for (int b = 0; b < tile_width; ++b) row[b] = terms[smaller(first + b, right.width - 1)];
      KOLA_UNROLL
      for (int a = 0; a < tile_height; ++a) {
        const Value weight = weights[smaller(top + a, left.height - 1) * weights_in_row + c];
        KOLA_UNROLL
        for (int b = 0; b < tile_width; ++b) sums[a][b] += weight * row[b];
      }
    }
  }
};

/// For a product whose columns are listed.
template <class Value>
void gather_blocks(BlockMatrix<Value>& product, const FactorGraphs& graphs, const BlockRows<const Value>& left,
                   const BlockRows<Value>& right) {
  const GatheredBlocks<Value> gather{graphs, left, right, product.rows()};
  const Offset items = product.graph.entries * gather.tiles();
  const double for_latency = smaller(left.mean_length() / 8, 8 * threads_to_fill_device / larger<Offset>(items, 1));
  for_each_team(product.context(), "kola::Product::gather_blocks", items, lanes_for(for_latency), gather);
}

}  // namespace kola::detail
