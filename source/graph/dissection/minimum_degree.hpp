#pragma once

#include <vector>

#include "graph/dissection/part_graph.hpp"

namespace kola::detail {

/// The consecutive places of a small part in an order.
struct Leaf {
  Index first;
  Index size;
};

/// Rearranges these leaves in an `order` of the graph's nodes. Neighbours outside a leaf must come
/// after it. Waits for the context.
void order_by_minimum_degree(const PartGraph& graph, const std::vector<Leaf>& leaves, Index* order);

}  // namespace kola::detail
