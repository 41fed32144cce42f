#pragma once

#include "algebra/graph.hpp"

namespace kola::detail {

/// Finds the B×B blocks of a node graph among values that are stored by scalar rows, as CSR has them.
template <class Value, int B>
struct CsrBlocks {
  Graph nodes;
  Value* values;

  /// Row a, column b of the block at `entry`, which belongs to `node`.
  KOKKOS_INLINE_FUNCTION Value& operator()(Index node, Offset entry, int a, int b) const {
    if constexpr (B == 1) {
      return values[entry];
    } else {
      return values[(nodes.begin(node) * (B - 1) + a * nodes.length(node) + entry) * B + b];
    }
  }
};

}  // namespace kola::detail
