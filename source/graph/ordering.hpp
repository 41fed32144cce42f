// Orders that split the nodes of a symmetric graph into stages with no edge inside any of them.
#pragma once

#include "sparse/graph.hpp"

namespace kola::detail {

struct StagedOrder {
  Array<Index> nodes;      ///< At each position.
  Array<Index> positions;  ///< Of each node.
  Schedule schedule;       ///< Over positions. Nodes keep their relative order within a stage.
};

/// Few, wide stages: one for each colour.
StagedOrder order_by_colour(const Context& context, const Graph& graph);

/// Stages in which every edge keeps the direction that the `sequence` of the nodes gives it.
StagedOrder order_in_sequence(const Context& context, const Graph& graph, const std::vector<Index>& sequence);

/// The same for the sequence of their numbers.
StagedOrder order_naturally(const Context& context, const Graph& graph);

/// A colour for each node, different from its neighbours'. Bipartite graphs get two. The same graph always
/// gets the same colours, on every back end.
Array<Index> colour(const Context& context, const Graph& graph);

}  // namespace kola::detail
