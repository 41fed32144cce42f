// Roots as a CPU finds them: each node in turn becomes one if its neighbours are still free (Vaněk, Mandel and Brezina,
// Computing 56, 1996).
#include <algorithm>

#include "multigrid/coarsening/aggregates.hpp"

namespace kola::detail {
namespace {

/// Among the nodes from `first` up to `end`. It skips those that have a neighbour elsewhere on this rank.
void grow_within(const Graph& graph, bool must_be_mutual, Index first, Index end, Index* labels) {
  const auto stands_in_the_way = [&](Index other) {
    return other < graph.rows && (other < first || other >= end || labels[other] >= 0);
  };
  for (Index node = first; node < end; ++node) {
    const Index* begin = graph.columns + graph.begin(node);
    const Index* last = graph.columns + graph.end(node);
    if (labels[node] != unassigned || std::any_of(begin, last, stands_in_the_way)) continue;
    for (const Index* other = begin; other < last; ++other)
      if (labels[*other] == unassigned && (!must_be_mutual || graph.find(*other, node) >= 0))
        labels[node] = labels[*other] = node;
  }
}

}  // namespace

// Threads take a stretch each, and then one of them takes the seams.
void grow_around_roots(const Context& context, const Graph& graph, bool must_be_mutual, Index columns, Index* labels) {
  constexpr int nodes_per_part = 1 << 14;
  for_each(context, "kola::AMG::start_labels", columns,
           [=](Index node) { labels[node] = node < graph.rows && graph.length(node) > 0 ? unassigned : left_out; });
  const auto grow = [&](int parts) {
    for_each_stretch(
        context, "kola::AMG::grow_around_roots", graph.rows, parts,
        [&](int /*part*/, Index first, Index end) { grow_within(graph, must_be_mutual, first, end, labels); });
  };
  if (const int parts = parts_for(context, graph.rows, nodes_per_part); parts > 1) grow(parts);
  grow(1);
}

}  // namespace kola::detail
