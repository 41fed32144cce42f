// Aggregates grow around roots: first the nodes next to a root join it, and then the rest join a neighbour.
#include "multigrid/coarsening/aggregates.hpp"

namespace kola::detail {
namespace {

/// Each unassigned node joins the aggregate in which it has the most neighbours, or else stays alone.
Array<Index> join_neighbours(const Context& context, const Graph& graph, const Index* labels) {
  static constexpr int most_candidates = 32;
  Array<Index> result(context, graph.rows);
  Index* joined = result.data();
  for_each(
      context, "kola::AMG::join_neighbours", graph.rows, KOLA_LAMBDA(Index node) {
        Index label = labels[node];
        int most = label == unassigned ? 0 : INT32_MAX;
        for (Offset k = graph.begin(node), tried = 0; graph.end(node) - k > most && tried < most_candidates; ++k) {
          const Index candidate = labels[graph.columns[k]];
          tried += candidate >= 0 ? 1 : 0;
          int count = 0;
          for (Offset l = k; l < graph.end(node) && candidate >= 0; ++l)
            count += labels[graph.columns[l]] == candidate ? 1 : 0;
          if (count > most) label = candidate;
          most = larger(most, count);
        }
        joined[node] = label == unassigned ? node : label;
      });
  return result;
}

}  // namespace

// The order of the roots keeps the locality of the nodes' numbers.
Aggregates number_aggregates(const Context& context, Array<Index> label_array) {
  const auto nodes = static_cast<Index>(label_array.size());
  const Array<Offset> number_array(context, label_array.size() + 1);
  Offset* numbers = number_array.data();
  Index* labels = label_array.data();
  for_each(
      context, "kola::AMG::count_roots", nodes,
      KOLA_LAMBDA(Index node) { numbers[node] = labels[node] == node ? 1 : 0; });
  const auto count = static_cast<Index>(counts_to_offsets(context, numbers, nodes));

  Aggregates aggregates{count, Array<Index>(context, nodes), Array<Offset>(context, count + 1),
                        Array<Index>(context, nodes)};
  Index* of_nodes = aggregates.of_nodes.data();
  Index* members = aggregates.members.data();
  for_each(
      context, "kola::AMG::number_aggregates", nodes, KOLA_LAMBDA(Index node) {
        of_nodes[node] = labels[node] = labels[node] >= 0 ? static_cast<Index>(numbers[labels[node]]) : count;
        members[node] = node;
      });
  group_by_key(context, labels, members, nodes, count, aggregates.offsets.data());
  return aggregates;
}

Aggregates aggregate(const Context& context, const Graph& strong, bool must_be_mutual, Index columns,
                     const Index* groups) {
  const Array<Index> label_array(context, columns);
  grow_around_roots(context, strong, must_be_mutual, columns, label_array.data());
  Index* labels = label_array.data();
  if (groups != nullptr)
    for_each(
        context, "kola::AMG::label_groups", strong.rows, KOLA_LAMBDA(Index node) {
          if (groups[node] != unassigned) labels[node] = groups[node];
        });
  return number_aggregates(context, join_neighbours(context, strong, label_array.data()));
}

}  // namespace kola::detail
