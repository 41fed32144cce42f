#pragma once

#include <type_traits>
#include <vector>

#include "sparse/graph.hpp"

namespace kola::detail {

/// The largest node block that the kernels of a Layout work in.
inline constexpr int largest_node = 4;

/// The dense blocks that several unknowns at each node of a mesh leave in a pattern of scalar entries.
struct NodeBlocks {
  int block_size = 1;  ///< The largest b ≤ 8 for which the pattern consists of full, aligned b×b blocks.
  int size = 1;        ///< The divisor of that which kernels work in.
  Graph graph;         ///< Of the blocks of that size: the next, or the pattern's own.
  GraphArrays arrays;
};

/// For sorted rows whose columns count `owned` ones and then the `ghosts`. Waits for the context.
NodeBlocks find_node_blocks(const Context& context, const Graph& graph, Index owned,
                            const std::vector<GlobalIndex>& ghosts);

/// Calls `work` with a node size as a compile-time constant.
template <class Work>
void with_node_size(int size, const Work& work) {
  switch (size) {
    case 4:
      return work(std::integral_constant<int, 4>());
    case 3:
      return work(std::integral_constant<int, 3>());
    case 2:
      return work(std::integral_constant<int, 2>());
    default:
      return work(std::integral_constant<int, 1>());
  }
}

}  // namespace kola::detail
