#include "precondition/incomplete/factor_pattern.hpp"

#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

void split(const Context& context, const Graph& graph, FactorPattern& pattern) {
  pattern.lower.offsets = Array<Offset>(context, static_cast<std::size_t>(graph.rows) + 1);
  pattern.upper.offsets = Array<Offset>(context, static_cast<std::size_t>(graph.rows) + 1);
  const Index* positions = pattern.order.positions.data();
  Offset* lower_offsets = pattern.lower.offsets.data();
  Offset* upper_offsets = pattern.upper.offsets.data();
  for_each(
      context, "kola::FactorPattern::count", graph.rows, KOLA_LAMBDA(Index node) {
        const Index position = positions[node];
        Offset before = 0;
        Offset after = 0;
        for (Offset k = graph.begin(node); k < graph.end(node); ++k) {
          before += positions[graph.columns[k]] < position ? 1 : 0;
          after += positions[graph.columns[k]] > position ? 1 : 0;
        }
        lower_offsets[position] = before;
        upper_offsets[position] = after;
      });
  exclusive_scan(context, lower_offsets, graph.rows);
  const Offset entries = counts_to_offsets(context, upper_offsets, graph.rows);

  pattern.lower.columns = Array<Index>(context, entries);
  pattern.upper.columns = Array<Index>(context, entries);
  Index* lower_columns = pattern.lower.columns.data();
  Index* upper_columns = pattern.upper.columns.data();
  for_each(
      context, "kola::FactorPattern::split", graph.rows, KOLA_LAMBDA(Index node) {
        const Index position = positions[node];
        Offset lower = lower_offsets[position];
        Offset upper = upper_offsets[position];
        for (Offset k = graph.begin(node); k < graph.end(node); ++k) {
          const Index column = graph.columns[k];
          if (column != node) (positions[column] < position ? lower_columns[lower++] : upper_columns[upper++]) = column;
        }
      });
}

void find_mirrors(const Context& context, FactorPattern& pattern) {
  const Graph lower = pattern.lower.graph();
  const Graph upper = pattern.upper.graph();
  pattern.mirrors = Array<Offset>(context, lower.entries);
  const Index* nodes = pattern.order.nodes.data();
  const Index* positions = pattern.order.positions.data();
  Offset* mirrors = pattern.mirrors.data();
  const int lanes = lanes_per_row(lower);
  for_each(
      context, "kola::FactorPattern::find_mirrors", lower.rows * lanes, KOLA_LAMBDA(Offset thread) {
        const Index row = thread / lanes;
        for (Offset k = lower.begin(row) + thread % lanes; k < lower.end(row); k += lanes)
          mirrors[k] = upper.find(positions[lower.columns[k]], nodes[row]);
      });
}

}  // namespace

FactorPattern::FactorPattern(const BlockPattern& pattern, const FactorRecipe& recipe) {
  const Context& context = pattern.context();
  const Index nodes = pattern.nodes().graph.rows;
  std::optional<GraphArrays> own = recipe.chosen
                                       ? undirected_graph(context, nodes, recipe.chosen->from, recipe.chosen->to)
                                       : symmetrize(context, pattern.nodes().graph);
  const auto graph = [&] { return own ? own->graph() : pattern.nodes().graph; };
  const bool natural = recipe.ordering == Ordering::natural ||
                       (recipe.ordering == Ordering::automatic && (recipe.sweeps > 0 || runs_on_one_thread(context)));
  if (!natural) order = order_by_colour(context, graph());
  if (recipe.level > 0) {
    const std::vector<Index> sequence =
        natural ? identity_permutation(nodes) : download(context, order.nodes.data(), nodes);
    const Edges filled = fill_by_level(to_host(context, graph()), sequence, recipe.level);
    own = undirected_graph(context, nodes, filled.from, filled.to);
    if (!natural) order = order_in_sequence(context, graph(), sequence);  // fill joins nodes of one colour
  }
  if (natural) order = order_naturally(context, graph());
  split(context, graph(), *this);
  find_mirrors(context, *this);
}

}  // namespace kola::detail
