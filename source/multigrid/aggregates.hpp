#pragma once

#include "algebra/graph.hpp"

namespace kola::detail {

struct Aggregates {
  Index count = 0;
  Array<Index> of_nodes;  ///< `count` for a node that is in none.
  Array<Offset> offsets;  ///< Of each aggregate, in the next.
  Array<Index> members;
};

/// Groups each node that depends on others with some of those that this rank owns. The graph need not be symmetric,
/// and has `columns` nodes with the ghosts. The same graph always gets the same aggregates, on every back end.
Aggregates aggregate(const Context& context, const Graph& strong, Index columns);

}  // namespace kola::detail
