#include "graph/dissection/part_graph.hpp"

namespace kola::detail {
namespace {

/// Numbers clusters in the order of their leaders. On entry, `of_nodes` holds the leader of each node, and `bounds`
/// those of the nodes.
void number_clusters(const Context& context, Clusters& clusters) {
  const auto nodes = static_cast<Index>(clusters.of_nodes.size());
  const auto bound_count = static_cast<Index>(clusters.bounds.size());
  const Array<Offset> number_array(context, clusters.of_nodes.size() + 1);
  Offset* numbers = number_array.data();
  Index* of_nodes = clusters.of_nodes.data();
  for_each(
      context, "kola::Dissection::count_clusters", nodes,
      KOLA_LAMBDA(Index node) { numbers[node] = of_nodes[node] == node ? 1 : 0; });
  clusters.leaders = Array<Index>(context, counts_to_offsets(context, numbers, nodes));
  Index* leaders = clusters.leaders.data();
  Index* bounds = clusters.bounds.data();
  for_each(
      context, "kola::Dissection::number_clusters", larger(nodes, bound_count), KOLA_LAMBDA(Index i) {
        if (i < bound_count) bounds[i] = static_cast<Index>(numbers[bounds[i]]);
        if (i >= nodes) return;
        if (of_nodes[i] == i) leaders[numbers[i]] = i;
        of_nodes[i] = static_cast<Index>(numbers[of_nodes[i]]);
      });
}

/// The best edge that a node has found.
struct Proposal {
  float rating = -1;
  Index node = Clusters::none;

  KOKKOS_INLINE_FUNCTION void join(const Proposal& other) {
    if (other.rating > rating || (other.rating == rating && other.node < node)) *this = other;
  }
};

/// The same from both ends. It favours light nodes, so that all grow evenly (Holtgrewe, Sanders and Schulz, IPDPS
/// 2010). Ties go to the closer number.
KOKKOS_INLINE_FUNCTION float rate_edge(const WeightedGraph& graph, Index node, Offset edge) {
  const Index other = graph.columns[edge];
  const float nearness = 1 - 0x1p-8F * std::log2(static_cast<float>(node ^ other));
  const float weights = static_cast<float>(graph.weights[node]) * static_cast<float>(graph.weights[other]);
  return static_cast<float>(graph.edge_weights[edge]) / weights * nearness;
}

/// Each free node proposes along its best free edge, and two that propose to each other are matched.
void match_by_handshakes(const PartGraph& part_graph, Index* mates) {
  constexpr int rounds = 4;
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Array<Index> proposal_array(context, graph.rows);
  Index* proposals = proposal_array.data();
  const auto propose = KOLA_LAMBDA(const Team& team, Index node) {
    Proposal best;
    if (mates[node] == Clusters::none && graph.size_of(graph.parts[node]) > small_part) {
      for (Offset k = graph.begin(node) + team.lane; k < graph.end(node); k += team.size)
        if (mates[graph.columns[k]] == Clusters::none) best.join({rate_edge(graph, node, k), graph.columns[k]});
      best = team.join(best);
    }
    if (team.lane == 0) proposals[node] = best.node;
  };
  const auto accept = KOLA_LAMBDA(Index node) {
    if (proposals[node] != Clusters::none && proposals[proposals[node]] == node) mates[node] = proposals[node];
  };
  for (int round = 0; round < rounds; ++round) {
    for_each_team(context, "kola::Dissection::propose", graph.rows, lanes_for_edges(graph), propose);
    for_each(context, "kola::Dissection::accept", graph.rows, accept);
  }
}

/// Around a hub, or without edges, most nodes stay free. Those of such a part are paired in their order.
void match_the_rest(const PartGraph& part_graph, Index* mates) {
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Array<Offset> count_array(context, static_cast<std::size_t>(graph.rows) + 1);
  Offset* free_before = count_array.data();
  for_each(
      context, "kola::Dissection::count_free", graph.rows,
      KOLA_LAMBDA(Index node) { free_before[node] = mates[node] == Clusters::none ? 1 : 0; });
  exclusive_scan(context, free_before, graph.rows);
  for_each(
      context, "kola::Dissection::pair_free", graph.rows, KOLA_LAMBDA(Index node) {
        const Index begin = graph.bounds[graph.parts[node]];
        const Index end = graph.bounds[graph.parts[node] + 1];
        const Offset free = free_before[end] - free_before[begin];
        if (mates[node] != Clusters::none || end - begin <= small_part || free <= 0.6 * (end - begin)) return;
        const Offset partner = (free_before[node] - free_before[begin]) ^ 1;
        if (partner < free) mates[node] = first_at_least(free_before + 1, begin, end, free_before[begin] + partner + 1);
      });
}

}  // namespace

Clusters find_indistinguishable(const Context& context, const Graph& rows) {
  const auto count = static_cast<std::size_t>(rows.rows);
  Clusters clusters{{context, count}, {}, {context, count}, upload(context, std::vector{0, rows.rows})};
  const Array<std::uint64_t> checksum_array(context, count);
  std::uint64_t* checksums = checksum_array.data();
  for_each_team(
      context, "kola::Dissection::sum_columns", rows.rows, lanes_for_edges(rows),
      KOLA_LAMBDA(const Team& team, Index row) {
        std::uint64_t sum = 0;
        for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size)
          if (rows.columns[k] != row) sum += scramble(rows.columns[k]);
        sum = team.sum(sum);
        if (team.lane == 0) checksums[row] = sum + scramble(row);
      });
  Index* leaders = clusters.of_nodes.data();
  Index* next = clusters.next.data();
  for_each(
      context, "kola::Dissection::compare_rows", rows.rows, KOLA_LAMBDA(Index row) {
        leaders[row] = row;
        next[row] = Clusters::none;
        for (Offset k = rows.end(row) - 1; k >= rows.begin(row); --k) {
          const Index other = rows.columns[k];
          if (other != row && other < rows.rows && checksums[other] == checksums[row])
            (other < row ? leaders : next)[row] = other;
        }
      });
  number_clusters(context, clusters);
  return clusters;
}

Clusters match_heavy_edges(const PartGraph& graph) {
  const Context& context = graph.context();
  const auto nodes = static_cast<std::size_t>(graph.nodes());
  Clusters clusters{{context, nodes}, {}, {context, nodes}, {context, graph.bounds.size()}};
  copy_bytes(context, clusters.bounds.data(), graph.bounds.data(), graph.bounds.size() * sizeof(Index));
  Index* mates = clusters.next.data();
  fill(context, mates, graph.nodes(), Clusters::none);
  match_by_handshakes(graph, mates);
  match_the_rest(graph, mates);
  Index* leaders = clusters.of_nodes.data();
  for_each(
      context, "kola::Dissection::choose_leaders", graph.nodes(), KOLA_LAMBDA(Index node) {
        leaders[node] = mates[node] != Clusters::none ? smaller(node, mates[node]) : node;
        if (leaders[node] != node) mates[node] = Clusters::none;
      });
  number_clusters(context, clusters);
  return clusters;
}

}  // namespace kola::detail
