#include "multigrid/coarsening/groups.hpp"

#include "graph/dissection/part_graph.hpp"
#include "multigrid/block_diagonal.hpp"

namespace kola::detail {

Array<Index> label_elements(const BlockPattern& matrix, int size) {
  Array<Index> result(matrix.context(), matrix.graph.rows);
  Index* labels = result.data();
  for_each(
      matrix.context(), "kola::AMG::label_elements", matrix.graph.rows,
      KOLA_LAMBDA(Index node) { labels[node] = node - node % size; });
  return result;
}

Array<Index> label_indistinguishable(const BlockPattern& matrix) {
  const Clusters clusters = find_indistinguishable(matrix.context(), matrix.graph);
  const Index* leaders = clusters.leaders.data();
  const Index* next = clusters.next.data();
  const int most_nodes = most_block_rows / matrix.height;
  Array<Index> result(matrix.context(), matrix.graph.rows);
  Index* labels = result.data();
  for_each(
      matrix.context(), "kola::AMG::label_indistinguishable", static_cast<Offset>(clusters.leaders.size()),
      KOLA_LAMBDA(Index cluster) {
        Index label = 0;
        for (Index node = leaders[cluster], rank = 0; node != Clusters::none; node = next[node], ++rank)
          labels[node] = label = rank % most_nodes == 0 ? node : label;
      });
  return result;
}

Aggregates blocks_of(const Context& context, const Array<Index>& label_array) {
  Array<Index> result(context, label_array.size());
  const Index* labels = label_array.data();
  Index* completed = result.data();
  for_each(
      context, "kola::AMG::complete_groups", static_cast<Offset>(result.size()),
      KOLA_LAMBDA(Index node) { completed[node] = labels[node] != unassigned ? labels[node] : node; });
  return number_aggregates(context, std::move(result));
}

}  // namespace kola::detail
