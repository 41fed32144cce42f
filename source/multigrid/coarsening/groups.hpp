// Nodes that a smoother should solve for together, as labels for aggregate(). No group passes most_block_rows.
#pragma once

#include "multigrid/coarsening/aggregates.hpp"
#include "sparse/block_pattern.hpp"

namespace kola::detail {

/// So many consecutive nodes, as of each discontinuous element.
Array<Index> label_elements(const BlockPattern& matrix, int size);

/// Nodes with the same neighbours, as the bubbles of one edge, face or cell have. Waits for the context.
Array<Index> label_indistinguishable(const BlockPattern& matrix);

/// The groups, and each unassigned node on its own. Waits for the context.
Aggregates blocks_of(const Context& context, const Array<Index>& labels);

}  // namespace kola::detail
