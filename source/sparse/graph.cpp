#include "sparse/graph.hpp"

namespace kola::detail {

Array<Index> mark_rows(const Context& context, const Graph& graph) {
  if (!on_gpu || graph.entries == 0) return {};
  Array<Index> marks(context, graph.entries / Graph::entries_per_mark + 2);
  Index* mark = marks.data();
  for_each(
      context, "kola::Graph::mark_rows", static_cast<Offset>(marks.size()), KOLA_LAMBDA(Offset i) {
        const bool inside = i <= (graph.entries - 1) / Graph::entries_per_mark;
        mark[i] = inside ? graph.row_of(i * Graph::entries_per_mark) : graph.rows - 1;
      });
  return marks;
}

Index row_of(const Context& context, const Graph& graph, std::int64_t entry) {
  const auto look = KOLA_LAMBDA(Offset, First & row) { row.add(graph.row_of(static_cast<Offset>(entry))); };
  return static_cast<Index>(reduce_to_host<First>(context, "kola::Graph::row_of", 1, look).index);
}

}  // namespace kola::detail
