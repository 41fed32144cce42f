// Greedy graph growing (Karypis and Kumar, SISC 20, 1998). The first half starts from one node, and its neighbours are
// the separator. Each step takes in the node that adds least to the separator, and the best split on the way is kept.
#include "graph/dissection/separators.hpp"

namespace kola::detail {
namespace {

class Growth {
 public:
  /// The arrays start at the first node of a small part.
  KOLA_DEVICE Growth(int size, const NodeSet* neighbours, const Index* weights)
      : neighbours_(neighbours), weights_(weights), second_(~NodeSet{0} >> (small_part - size)) {
    split.weights[second_half] = weight_of(second_);
  }

  KOLA_DEVICE bool is_over() const { return second_ == 0; }

  KOLA_DEVICE Side side_of(int node) const {
    return (second_ & set_of(node)) != 0 ? second_half : (separator_ & set_of(node)) != 0 ? in_separator : first_half;
  }

  KOLA_DEVICE void take(int node) {
    split.weights[side_of(node)] -= weights_[node];
    split.weights[first_half] += weights_[node];
    const NodeSet pulled = neighbours_[node] & second_;
    const Index weight = weight_of(pulled);
    split.weights[second_half] -= weight;
    split.weights[in_separator] += weight;
    second_ &= ~(pulled | set_of(node));
    separator_ = (separator_ | pulled) & ~set_of(node);
  }

  /// Without a separator, it goes on to another connected component.
  KOLA_DEVICE int cheapest() const {
    int best = first_of(second_);
    Index least = INT32_MAX;
    for (NodeSet left = separator_; left != 0; left &= left - 1) {
      const int node = first_of(left);
      const Index loss = weight_of(neighbours_[node] & second_) - weights_[node];
      if (loss < least) best = node;
      least = smaller(least, loss);
    }
    return best;
  }

  Split split;

 private:
  KOLA_DEVICE Index weight_of(NodeSet set) const {
    Index sum = 0;
    for (; set != 0; set &= set - 1) sum += weights_[first_of(set)];
    return sum;
  }

  const NodeSet* neighbours_;
  const Index* weights_;
  NodeSet second_;
  NodeSet separator_ = 0;
};

}  // namespace

Separators grow_separators(const PartGraph& part_graph, int trials) {
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Array<NodeSet> neighbour_array(context, graph.rows);
  NodeSet* neighbours = neighbour_array.data();
  for_each(
      context, "kola::Dissection::list_neighbours", graph.rows, KOLA_LAMBDA(Index node) {
        const Index first = graph.bounds[graph.parts[node]];
        NodeSet set = 0;
        for (Offset k = graph.begin(node); k < graph.end(node); ++k) set |= set_of(graph.columns[k] - first);
        neighbours[node] = set;
      });

  Separators separators(part_graph, trials);
  Side* sides = separators.sides.data();
  Split* splits = separators.splits.data();
  const Index parts = part_graph.part_count();
  for_each(
      context, "kola::Dissection::grow", Offset{parts} * trials, KOLA_LAMBDA(Offset item) {
        const auto part = static_cast<Index>(item / trials);
        const auto trial = static_cast<int>(item % trials);
        const Index first = graph.bounds[part];
        const int size = graph.size_of(part);
        Growth growth(size, neighbours + first, graph.weights + first);
        growth.take(trial * size / trials);
        Growth best = growth;
        while (!growth.is_over()) {
          growth.take(growth.cheapest());
          if (growth.split.cost() < best.split.cost()) best = growth;
        }
        splits[Offset{trial} * parts + part] = best.split;
        for (int node = 0; node < size; ++node) sides[Offset{trial} * graph.rows + first + node] = best.side_of(node);
      });
  return separators;
}

}  // namespace kola::detail
