#include "sparse/node_blocks.hpp"
#include <kola/algebra/matrix_options.hpp>

namespace kola::detail {
namespace {

/// Bit b is set if the row lengths rule out blocks of size b.
unsigned sizes_that_lengths_exclude(const Context& context, const Graph& graph) {
  const auto exclude = KOLA_LAMBDA(Offset row, Flags & excluded) {
    const Offset length = graph.length(row);
    const bool as_before = row > 0 && graph.length(row - 1) == length;
    KOLA_UNROLL
    for (int size = 2; size <= largest_block; ++size)
      if (length % size != 0 || (row % size != 0 && !as_before)) excluded.bits |= 1U << size;
  };
  return reduce_to_host<Flags>(context, "kola::Pattern::test_lengths", graph.rows, exclude).bits;
}

/// Requires row lengths that allow blocks of this size.
bool has_blocks(const Context& context, const Graph& graph, int size) {
  const int lanes = larger(lanes_per_row(graph) / size, 1);
  const auto compare = KOLA_LAMBDA(Offset thread, Flags & broken) {
    const auto row = static_cast<Index>(thread / lanes);
    const Index* columns = graph.columns + graph.begin(row);
    const Index* leading = graph.columns + graph.begin(row - row % size);
    const Offset length = graph.length(row);
    for (Offset k = thread % lanes * size; k < length; k += lanes * size) {
      // Columns ascend, so the two ends of a block vouch for those between.
      const bool is_aligned = row % size == 0 ? columns[k] % size == 0 : columns[k] == leading[k];
      if (!is_aligned || columns[k + size - 1] != columns[k] + size - 1) broken.bits = 1;
    }
  };
  return reduce_to_host<Flags>(context, "kola::Pattern::test_blocks", graph.rows * lanes, compare).bits == 0;
}

GraphArrays condense(const Context& context, const Graph& graph, int size) {
  GraphArrays nodes{{context, static_cast<std::size_t>(graph.rows / size) + 1},
                    {context, static_cast<std::size_t>(graph.entries / (size * size))}};
  Offset* offsets = nodes.offsets.data();
  Index* columns = nodes.columns.data();
  for_each(
      context, "kola::Pattern::node_offsets", graph.rows / size + 1,
      KOLA_LAMBDA(Offset node) { offsets[node] = graph.offsets[node * size] / (size * size); });
  const int lanes = lanes_per_row(nodes.graph());
  for_each(
      context, "kola::Pattern::node_columns", graph.rows / size * lanes, KOLA_LAMBDA(Offset thread) {
        const Offset node = thread / lanes;
        const Offset first = offsets[node];
        for (Offset k = thread % lanes; first + k < offsets[node + 1]; k += lanes)
          columns[first + k] = graph.columns[(first * size + k) * size] / size;
      });
  return nodes;
}

bool are_whole_nodes(const std::vector<GlobalIndex>& ghosts, int size) {
  for (std::size_t i = 0; i < ghosts.size(); ++i)
    if (ghosts[i] != ghosts[i - i % size] / size * size + static_cast<int>(i % size)) return false;
  return ghosts.size() % size == 0;
}

}  // namespace

NodeBlocks find_node_blocks(const Context& context, const Graph& graph, Index owned,
                            const std::vector<GlobalIndex>& ghosts) {
  const unsigned excluded = sizes_that_lengths_exclude(context, graph);
  const auto fits = [&](int size) {
    return (excluded >> size & 1U) == 0 && graph.rows % size == 0 && owned % size == 0 &&
           are_whole_nodes(ghosts, size) && has_blocks(context, graph, size);
  };
  NodeBlocks nodes{graph.entries > 0 ? largest_block : 1, largest_node, graph, {}};
  while (nodes.block_size > 1 && !fits(nodes.block_size)) --nodes.block_size;
  while (nodes.block_size % nodes.size != 0) --nodes.size;
  if (nodes.size == 1) return nodes;

  nodes.arrays = condense(context, graph, nodes.size);
  nodes.arrays.marks = mark_rows(context, nodes.arrays.graph());
  nodes.graph = nodes.arrays.graph();
  return nodes;
}

}  // namespace kola::detail
