// Roots as a GPU finds them: a distance-2 independent set, by rounds of bids (Bell, Dalton and Olson, SISC 34, 2012).
#include "multigrid/coarsening/aggregates.hpp"

namespace kola::detail {
namespace {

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

}  // namespace

// Members always depend on their root here.
void grow_around_roots(const Context& context, const Graph& graph, bool /*must_be_mutual*/, Index columns,
                       Index* labels) {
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

}  // namespace kola::detail
