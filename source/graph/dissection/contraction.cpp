#include "graph/dissection/part_graph.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {
namespace {

/// The edges that leave a cluster.
struct ClusterEdges {
  static constexpr bool is_scalar = true;

  WeightedGraph graph;
  const Index* of_nodes;
  const Index* leaders;
  const Index* next;

  KOLA_DEVICE Index after(Index node) const { return next != nullptr ? next[node] : Clusters::none; }

  template <class Visit>
  KOLA_DEVICE void for_each_edge(const Team& team, Index cluster, const Visit& visit) const {
    for (Index node = leaders[cluster]; node != Clusters::none; node = after(node))
      for (Offset k = graph.begin(node) + team.lane; k < graph.end(node); k += team.size)
        if (const Index other = of_nodes[graph.columns[k]]; other != cluster && other != Clusters::none)
          visit(other, k);
  }

  KOLA_DEVICE void operator()(const Team& team, Index cluster, ColumnTable& table) const {
    for_each_edge(team, cluster, [&](Index other, Offset /*edge*/) { table.enter(other); });
  }

  KOLA_DEVICE void operator()(const Team& team, Index cluster, BlockTable<Index>& table) const {
    for_each_edge(team, cluster, [&](Index other, Offset edge) {
      Kokkos::atomic_add(table[other], graph.edge_weights != nullptr ? graph.edge_weights[edge] : 1);
    });
  }
};

}  // namespace

PartGraph contract(const Context& context, const WeightedGraph& graph, const Clusters& clusters) {
  const std::size_t count = clusters.leaders.size();
  PartGraph result{
      BlockMatrix<Index>(context), {context, count}, {context, count}, {context, count}, clusters.bounds.share()};
  result.edges.range = result.edges.domain = Partition(static_cast<GlobalIndex>(count), context);
  const ClusterEdges edges{graph, clusters.of_nodes.data(), clusters.leaders.data(), clusters.next.data()};
  const double degree = graph.mean_length();
  count_rows(result.edges, "kola::Dissection::count_edges", 1.5 * degree, edges);
  fill_rows(result.edges, "kola::Dissection::contract_edges", lanes_for(degree / 4), RowOrder::sorted, edges);

  Index* weights = result.weights.data();
  Index* leading_rows = result.leading_rows.data();
  Index* parts = result.parts.data();
  const Index* bounds = result.bounds.data();
  const Index part_count = result.part_count();
  for_each(
      context, "kola::Dissection::contract_nodes", result.nodes(), KOLA_LAMBDA(Index cluster) {
        Index weight = 0;
        for (Index node = edges.leaders[cluster]; node != Clusters::none; node = edges.after(node))
          weight += graph.weights != nullptr ? graph.weights[node] : 1;
        weights[cluster] = weight;
        leading_rows[cluster] =
            graph.leading_rows != nullptr ? graph.leading_rows[edges.leaders[cluster]] : edges.leaders[cluster];
        parts[cluster] = first_at_least(bounds + 1, 0, part_count, cluster + 1);
      });
  return result;
}

}  // namespace kola::detail
