#include "sparse/node_blocks.hpp"

namespace kola::detail {
namespace {

Array<Index> mark_rows(const Context& context, const Graph& graph) {
  if (!on_gpu || graph.entries == 0) return {};
  Array<Index> marks(context, graph.entries / Graph::entries_per_mark + 2);
  Index* mark = marks.data();
  for_each(
      context, "kola::Pattern::mark_rows", static_cast<Offset>(marks.size()), KOLA_LAMBDA(Offset i) {
        const bool inside = i <= (graph.entries - 1) / Graph::entries_per_mark;
        mark[i] = inside ? graph.row_of(i * Graph::entries_per_mark) : graph.rows - 1;
      });
  return marks;
}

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

}  // namespace

Index row_of(const Context& context, const Graph& graph, std::int64_t entry) {
  const auto look = KOLA_LAMBDA(Offset, First & row) { row.add(graph.row_of(static_cast<Offset>(entry))); };
  return static_cast<Index>(reduce_to_host<First>(context, "kola::Pattern::row_of", 1, look).index);
}

Pattern::Pattern(const Context& context, CompressedRows rows, InputMap input)
    : context_(context), arrays_(std::move(rows)), input_(std::move(input)) {
  marks_ = mark_rows(context, graph());
}

Graph Pattern::graph() const {
  return {rows(), static_cast<Offset>(arrays_.indices.size()), arrays_.offsets.data(), arrays_.indices.data(),
          marks_.data()};
}

int Pattern::block_size() const {
  if (!block_size_) {
    const unsigned excluded = sizes_that_lengths_exclude(context_, graph());
    int size = graph().entries > 0 ? largest_block : 1;
    while (size > 1 && ((excluded >> size & 1U) != 0 || rows() % size != 0 || columns() % size != 0 ||
                        !has_blocks(context_, graph(), size)))
      --size;
    block_size_ = size;
  }
  return *block_size_;
}

int Pattern::node_size() const {
  int size = largest_node;
  while (block_size() % size != 0) --size;
  return size;
}

Graph Pattern::node_graph() const {
  if (node_size() == 1) return graph();
  if (nodes_.offsets.empty()) {
    GraphArrays nodes = condense(context_, graph(), node_size());
    node_marks_ = mark_rows(context_, nodes.graph());
    nodes_ = std::move(nodes);
  }
  Graph marked = nodes_.graph();
  marked.marks = node_marks_.data();
  return marked;
}

}  // namespace kola::detail
