// Neighbours share most of their columns. Where they also share a block of threads, their gathers hit the L1 cache.
#include "sparse/spmv/locality.hpp"

namespace kola::detail {
namespace {

KOKKOS_INLINE_FUNCTION Index least_neighbour(const Graph& graph, Index node) {
  return node < graph.rows && graph.length(node) > 0 ? smaller(graph.columns[graph.begin(node)], node) : node;
}

bool is_scattered(const Context& context, const Graph& graph) {
  static constexpr Index far = 4096;
  constexpr Index samples = 4096;
  const auto look = KOLA_LAMBDA(Index sample, Sums<int> & jumps) {
    const auto node = static_cast<Index>(scramble(sample) % (graph.rows - 1));
    const Index step = least_neighbour(graph, node + 1) - least_neighbour(graph, node);
    jumps[0] += step > far || step < -far ? 1 : 0;
  };
  return reduce_to_host<Sums<int>>(context, "kola::order::sample_locality", samples, look)[0] > samples / 4;
}

}  // namespace

// The nodes are sorted by the smallest one within two steps.
Array<Index> cluster_if_scattered(const Context& context, const Graph& graph) {
  constexpr Index fewest_rows = 1 << 16;  // the vector of a smaller matrix all but fits the cache
  static constexpr Offset most_neighbours = 128;
  if (graph.rows < fewest_rows || !is_scattered(context, graph)) return {};
  Array<Index> order(context, graph.rows);
  const Array<Index> key_array(context, graph.rows);
  const Array<Offset> offsets(context, static_cast<std::size_t>(graph.rows) + 1);
  Index* nodes = order.data();
  Index* keys = key_array.data();
  for_each(
      context, "kola::order::cluster", graph.rows, KOLA_LAMBDA(Index node) {
        Index key = node;
        for (Offset k = 0; k < graph.length(node) && k < most_neighbours; ++k)
          key = smaller(key, least_neighbour(graph, graph.columns[graph.begin(node) + k]));
        keys[node] = key;
        nodes[node] = node;
      });
  group_by_key(context, keys, nodes, graph.rows, graph.rows, offsets.data());
  return order;
}

}  // namespace kola::detail
