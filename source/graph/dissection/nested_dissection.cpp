// Nested dissection (George, SINUM 10, 1973): a separator splits a part of the graph in two, and is eliminated after
// both halves, which are split in turn. All parts of a level are split together, and minimum degree orders the small
// ones. The host keeps the tree, and the device the nodes.
#include "graph/dissection/nested_dissection.hpp"

#include "base/deadline.hpp"
#include "graph/dissection/separator_tree.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

/// cuDSS factorises a fifth sooner than with its default of 10. More levels cost its analysis what they gain.
constexpr int tree_levels = 12;

/// Nodes with very many neighbours join every part, so they go straight to the root.
Separators set_hubs_aside(const PartGraph& part_graph) {
  const WeightedGraph graph = part_graph.view();
  const double most_neighbours = 10 * std::sqrt(graph.rows);
  Separators separators(part_graph, 1);
  Side* sides = separators.sides.data();
  Split* split = separators.splits.data();
  reduce<Sums<Index, 2>>(
      part_graph.context(), "kola::Dissection::find_hubs", graph.rows,
      KOLA_LAMBDA(Index node, Sums<Index, 2> & weights) {
        const bool is_hub = static_cast<double>(graph.length(node)) > most_neighbours;
        sides[node] = is_hub ? in_separator : first_half;
        weights[is_hub ? 1 : 0] += graph.weights[node];
      },
      KOLA_LAMBDA(const Sums<Index, 2>& weights) {
        *split = {{weights[0], 0, weights[1]}};
      });
  return separators;
}

/// cuDSS needs a row in every separator, even between connected components.
void fill_empty_separators(const PartGraph& part_graph, Separators& separators) {
  const WeightedGraph graph = part_graph.view();
  Side* sides = separators.sides.data();
  Split* splits = separators.splits.data();
  for_each(
      part_graph.context(), "kola::Dissection::fill_separators", part_graph.part_count(), KOLA_LAMBDA(Index part) {
        Index* weights = splits[part].weights;
        if (weights[in_separator] > 0) return;
        Index node = graph.bounds[part];
        while (node + 1 < graph.bounds[part + 1] && weights[sides[node]] == graph.weights[node]) ++node;
        weights[sides[node]] -= weights[in_separator] = graph.weights[node];
        sides[node] = in_separator;
      });
}

/// The order so far, of the nodes of the first graph.
struct Placement {
  Array<Index> nodes;    ///< At each place, in postorder.
  Array<Index> blocks;   ///< Of each place.
  const Index* of_rows;  ///< The node of each row.
};

/// Gives each side its places, and returns the nodes that the next level splits again.
Clusters place_sides(const PartGraph& part_graph, const Separators& separators, SeparatorTree& tree, Placement& order) {
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Index group_count = 3 * part_graph.part_count();
  const Array<Index> group_array(context, graph.rows), sorted_array(context, graph.rows);
  const Array<Offset> offset_array(context, group_count + 1);
  Index* groups = group_array.data();
  Index* sorted = sorted_array.data();
  const Side* sides = separators.sides.data();
  for_each(
      context, "kola::Dissection::list_sides", graph.rows, KOLA_LAMBDA(Index node) {
        groups[node] = 3 * graph.parts[node] + sides[node];
        sorted[node] = node;
      });
  group_by_key(context, groups, sorted, graph.rows, group_count, offset_array.data());
  const Array<Destination> destination_array =
      upload(context, tree.branch(download(context, offset_array.data(), offset_array.size()),
                                  download(context, separators.splits.data(), separators.splits.size())));

  const auto left = static_cast<std::size_t>(tree.bounds.back());
  Clusters next{{context, sorted_array.size()}, {context, left}, {}, upload(context, tree.bounds)};
  const Destination* destinations = destination_array.data();
  const Offset* offsets = offset_array.data();
  const Index* nodes_of_rows = order.of_rows;
  Index* nodes = order.nodes.data();
  Index* blocks = order.blocks.data();
  Index* next_of_nodes = next.of_nodes.data();
  Index* next_leaders = next.leaders.data();
  for_each(
      context, "kola::Dissection::place_sides", graph.rows, KOLA_LAMBDA(Index i) {
        const Index node = sorted[i];
        const Index group = 3 * graph.parts[node] + sides[node];
        const Destination to = destinations[group];
        const auto rank = static_cast<Index>(i - offsets[group]);
        nodes[to.place + rank] = nodes_of_rows[graph.leading_rows[node]];
        blocks[to.place + rank] = to.block;
        next_of_nodes[node] = to.node != Clusters::none ? to.node + rank : Clusters::none;
        if (to.node != Clusters::none) next_leaders[to.node + rank] = node;
      });
  return next;
}

/// Replaces each node by its rows, and sorts those by block.
Dissection list_rows(const PartGraph& graph, const Clusters& rows_of_nodes, const Placement& order, Index block_count) {
  const Context& context = graph.context();
  const Array<Offset> start_array(context, order.nodes.size() + 1);
  Offset* starts = start_array.data();
  const Index* nodes = order.nodes.data();
  const Index* weights = graph.weights.data();
  for_each(
      context, "kola::Dissection::count_rows", graph.nodes(),
      KOLA_LAMBDA(Index place) { starts[place] = weights[nodes[place]]; });
  exclusive_scan(context, starts, graph.nodes());

  const std::size_t row_count = rows_of_nodes.of_nodes.size();
  Dissection result{{context, row_count}, {}, {}};
  const Array<Index> key_array(context, row_count);
  Index* rows = result.rows.data();
  Index* keys = key_array.data();
  const Index* blocks = order.blocks.data();
  const Index* leaders = rows_of_nodes.leaders.data();
  const Index* next = rows_of_nodes.next.data();
  for_each(
      context, "kola::Dissection::list_rows", graph.nodes(), KOLA_LAMBDA(Index place) {
        Offset k = starts[place];
        for (Index row = leaders[nodes[place]]; row != Clusters::none; row = next[row], ++k) {
          rows[k] = row;
          keys[k] = blocks[place];
        }
      });
  const Array<Offset> offset_array(context, block_count + 1);
  group_by_key(context, keys, rows, static_cast<Offset>(row_count), block_count, offset_array.data());
  const std::vector<Offset> offsets = download(context, offset_array.data(), offset_array.size());
  for (Index block = 0; block < block_count; ++block)
    result.block_sizes.push_back(static_cast<Index>(offsets[block + 1] - offsets[block]));
  return result;
}

}  // namespace

Dissection dissect(const Context& context, const Graph& pattern, const Point* points) {
  std::optional<GraphArrays> symmetrized = symmetrize(context, pattern);
  const Graph rows = symmetrized ? symmetrized->graph() : pattern;
  const Clusters rows_of_nodes = find_indistinguishable(context, rows);
  const PartGraph whole = contract(context, {rows}, rows_of_nodes);
  symmetrized.reset();

  SeparatorTree tree(tree_levels);
  Placement order{{context, whole.weights.size()}, {context, whole.weights.size()}, rows_of_nodes.of_nodes.data()};
  Clusters next = place_sides(whole, set_hubs_aside(whole), tree, order);
  for (std::optional<PartGraph> graph; !tree.is_complete();) {
    SetupDeadline::require_time_left();
    graph = contract(context, (graph ? *graph : whole).view(), next);
    Separators separators = find_separators(*graph, points);
    fill_empty_separators(*graph, separators);
    next = place_sides(*graph, separators, tree, order);
  }
  order_by_minimum_degree(whole, tree.leaves, order.nodes.data());

  Dissection result = list_rows(whole, rows_of_nodes, order, tree.blocks());
  result.cholesky = tree.cholesky;
  return result;
}

}  // namespace kola::detail
