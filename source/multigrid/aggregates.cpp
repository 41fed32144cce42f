// Aggregates grow around the roots of a distance-2 independent set (Bell, Dalton and Olson, SISC 34, 2012): first the
// nodes next to a root join it, and then the rest join a neighbour.
#include "multigrid/aggregates.hpp"

namespace kola::detail {
namespace {

/// A node's label is the root of its aggregate, or one of these.
constexpr Index unassigned = -1;
constexpr Index left_out = -2;

/// A node's bid to be a root is one of these, or its priority in between.
constexpr unsigned withdrawn = 0;
constexpr unsigned root = ~0U;

/// Scrambles 31 bits one to one, so that no two nodes tie.
KOKKOS_INLINE_FUNCTION unsigned priority_of(Index node) {
  constexpr unsigned mask = ~0U >> 1;
  auto key = static_cast<unsigned>(node);
  for (const unsigned odd : {0x9E3779B1U, 0x85EBCA6BU, 0xC2B2AE35U}) key = (key ^ key >> 15) * odd & mask;
  return key + 1;
}

KOKKOS_INLINE_FUNCTION unsigned highest_around(const Graph& graph, Index node, const unsigned* bids) {
  unsigned highest = bids[node];
  for (Offset k = graph.begin(node); k < graph.end(node); ++k) highest = larger(highest, bids[graph.columns[k]]);
  return highest;
}

/// Chooses the roots, and labels them and the nodes next to them.
void grow_around_roots(const Context& context, const Graph& graph, Index columns, Index* labels) {
  constexpr int rounds_between_looks = 4;
  const Array<unsigned> bid_array(context, columns);
  const Array<unsigned> nearby_array(context, columns);
  unsigned* bids = bid_array.data();
  unsigned* nearby = nearby_array.data();  // the highest bid within one step
  for_each(
      context, "kola::AMG::bid", columns, KOLA_LAMBDA(Index node) {
        const bool takes_part = node < graph.rows && graph.length(node) > 0;
        labels[node] = takes_part ? unassigned : left_out;
        bids[node] = nearby[node] = takes_part ? priority_of(node) : withdrawn;
      });

  const auto spread = KOLA_LAMBDA(Index node) {
    if (nearby[node] != withdrawn && nearby[node] != root) nearby[node] = highest_around(graph, node, bids);
  };
  const auto decide = KOLA_LAMBDA(Index node) {
    if (bids[node] == withdrawn || bids[node] == root) return;
    const unsigned highest = nearby[node] == root ? root : highest_around(graph, node, nearby);
    if (highest == root || highest == bids[node]) bids[node] = highest == root ? withdrawn : root;
  };
  const auto look = KOLA_LAMBDA(Index node, Flags & undecided) {
    if (bids[node] != withdrawn && bids[node] != root) undecided.bits = 1;
  };
  do {
    for (int round = 0; round < rounds_between_looks; ++round) {
      for_each(context, "kola::AMG::spread_bids", graph.rows, spread);
      for_each(context, "kola::AMG::decide_roots", graph.rows, decide);
    }
  } while (reduce_to_host<Flags>(context, "kola::AMG::find_undecided", graph.rows, look).bits != 0);

  // Where dependence runs one way, a root may get no members. It then stays unassigned, and joins a neighbour too.
  for_each(
      context, "kola::AMG::join_roots", graph.rows, KOLA_LAMBDA(Index node) {
        for (Offset k = graph.begin(node); k < graph.end(node) && bids[node] != root; ++k)
          if (const Index other = graph.columns[k]; bids[other] == root) {
            labels[node] = labels[other] = other;
            return;
          }
      });
}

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

/// Numbers the aggregates in the order of their roots, which keeps the locality of the nodes' numbers.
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

}  // namespace

Aggregates aggregate(const Context& context, const Graph& strong, Index columns) {
  const Array<Index> label_array(context, columns);
  grow_around_roots(context, strong, columns, label_array.data());
  return number_aggregates(context, join_neighbours(context, strong, label_array.data()));
}

}  // namespace kola::detail
