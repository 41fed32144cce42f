#pragma once

#include "sparse/graph.hpp"

namespace kola::detail {

struct Aggregates {
  Index count = 0;
  Array<Index> of_nodes;  ///< `count` for a node that is in none.
  Array<Offset> offsets;  ///< Of each aggregate, in the next.
  Array<Index> members;
};

/// Groups each node that depends on others with some of those that this rank owns. The graph need not be symmetric,
/// and has `columns` nodes with the ghosts. Nodes that have a label in `groups`, if given, keep it, and must depend on
/// none. If dependence `must_be_mutual`, a root takes only members that depend on it.
Aggregates aggregate(const Context& context, const Graph& strong, bool must_be_mutual, Index columns,
                     const Index* groups = nullptr);

/// A node's label is the root of its aggregate, or one of these.
inline constexpr Index unassigned = -1;
inline constexpr Index left_out = -2;

/// From the label of each node, in the order of their roots. Members ascend. Waits for the context.
Aggregates number_aggregates(const Context& context, Array<Index> labels);

/// The first step of aggregate(), which a GPU and a CPU each take in their own way. It chooses the roots, and labels
/// all `columns` nodes.
void grow_around_roots(const Context& context, const Graph& graph, bool must_be_mutual, Index columns, Index* labels);

}  // namespace kola::detail
