// Colours a graph so that no neighbours share a colour: with two if it is bipartite, and otherwise greedily in the
// order of hashed priorities (Jones and Plassmann, SISC 14, 1993).
#include "graph/ordering.hpp"

namespace kola::detail {
namespace {

/// Reads what another thread of the same kernel may be writing.
template <class T>
KOKKOS_INLINE_FUNCTION T load_shared(const T* place) {
  return *static_cast<const volatile T*>(place);
}

/// Grows spanning trees by hooking and pointer jumping (Shiloach and Vishkin, J. Algorithms 3, 1982). A link
/// holds an ancestor above the parity of the path to it. Threads race, but every link is true at all times,
/// and each tree ends up rooted at its smallest node.
bool colour_with_two(const Context& context, const Graph& graph, Index* colours) {
  constexpr unsigned hooked = 1;
  constexpr unsigned odd_cycle = 2;
  const Array<unsigned> link_array(context, graph.rows);
  unsigned* links = link_array.data();
  for_each(
      context, "kola::colour::link", graph.rows, KOLA_LAMBDA(Index node) {
        const Index first = graph.length(node) > 0 ? graph.columns[graph.begin(node)] : node;
        links[node] = first < node ? 2U * first + 1 : 2U * node;
      });
  const auto jump = KOLA_LAMBDA(Index node) {
    unsigned link = links[node];
    for (unsigned next = load_shared(links + link / 2); next / 2 != link / 2; next = load_shared(links + link / 2))
      *static_cast<volatile unsigned*>(links + node) = link = next ^ link % 2;
    colours[node] = link % 2;
  };
  const auto hook = KOLA_LAMBDA(Index node, Flags & found) {
    const unsigned mine = links[node];
    for (Offset k = graph.begin(node); k < graph.end(node) && graph.columns[k] < node; ++k) {
      const unsigned theirs = links[graph.columns[k]];
      if (mine == theirs) found.bits |= odd_cycle;
      if (mine / 2 == theirs / 2) continue;
      Kokkos::atomic_fetch_min(links + larger(mine, theirs) / 2,
                               smaller(mine, theirs) / 2 * 2 + (mine ^ theirs ^ 1) % 2);
      found.bits |= hooked;
    }
  };
  unsigned found = hooked;
  while (found == hooked) {
    for_each(context, "kola::colour::jump", graph.rows, jump);
    found = reduce_to_host<Flags>(context, "kola::colour::hook", graph.rows, hook).bits;
  }
  return found == 0;
}

/// Negative, and lower for a node that is to be coloured sooner: much longer rows first, then by a hash.
KOKKOS_INLINE_FUNCTION Index waiting_rank(const Graph& graph, Index node) {
  Index weight = 0;
  for (Offset length = graph.length(node); length >= 32 && weight < 15; length /= 2) ++weight;
  return ~(weight << 27 | static_cast<Index>(scramble(node) >> 37));
}

/// The smallest colour that no neighbour has, or the node's own rank while one of lower rank still waits.
KOKKOS_INLINE_FUNCTION Index first_free_colour(const Graph& graph, const Index* states, Index node, Index rank) {
  for (Index first = 0;; first += 64) {
    std::uint64_t taken = 0;
    for (Offset k = graph.begin(node); k < graph.end(node); ++k) {
      const Index state = states[graph.columns[k]];
      if (state < rank || (state == rank && graph.columns[k] < node)) return rank;
      if (state >= first && state < first + 64) taken |= std::uint64_t{1} << (state - first);
    }
    for (int bit = 0; bit < 64; ++bit)
      if ((taken >> bit & 1) == 0) return first + bit;
  }
}

/// Jones and Plassmann (SISC 14, 1993). However threads race, the result is that of a serial greedy pass by rank.
void colour_greedily(const Context& context, const Graph& graph, Index* states) {
  constexpr int rounds_between_looks = 6;
  for_each(
      context, "kola::colour::rank", graph.rows, KOLA_LAMBDA(Index node) { states[node] = waiting_rank(graph, node); });
  const auto round = KOLA_LAMBDA(Index node) {
    if (states[node] < 0) states[node] = first_free_colour(graph, states, node, states[node]);
  };
  const auto look = KOLA_LAMBDA(Index node, First & waiting) {
    if (states[node] < 0) waiting.add(node);
  };
  do {
    for (int i = 0; i < rounds_between_looks; ++i) for_each(context, "kola::colour::round", graph.rows, round);
  } while (reduce_to_host<First>(context, "kola::colour::find_waiting", graph.rows, look).found());
}

}  // namespace

Array<Index> colour(const Context& context, const Graph& graph) {
  Array<Index> colours(context, graph.rows);
  if (!colour_with_two(context, graph, colours.data())) colour_greedily(context, graph, colours.data());
  return colours;
}

}  // namespace kola::detail
