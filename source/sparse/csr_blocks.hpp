#pragma once

#include "sparse/graph.hpp"

namespace kola::detail {

/// Where CSR, which stores by scalar rows, has row a and column b of the block at `entry` of `node`.
KOKKOS_INLINE_FUNCTION Offset csr_place(const Graph& nodes, int size, Index node, Offset entry, int a, int b) {
  return size == 1 ? entry : (nodes.begin(node) * (size - 1) + a * nodes.length(node) + entry) * size + b;
}

/// CSR's values as the B×B blocks of a node graph.
template <class Value, int B>
struct CsrBlocks {
  Graph nodes;
  Value* values;

  KOKKOS_INLINE_FUNCTION Value& operator()(Index node, Offset entry, int a, int b) const {
    return values[csr_place(nodes, B, node, entry, a, b)];
  }
};

}  // namespace kola::detail
