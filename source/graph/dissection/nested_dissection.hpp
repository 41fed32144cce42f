#pragma once

#include <vector>

#include "graph/fill_estimate.hpp"
#include "graph/point.hpp"
#include "sparse/graph.hpp"

namespace kola::detail {

/// An order of elimination, and the top levels of its separator tree.
struct Dissection {
  Array<Index> rows;  ///< At each place.

  /// The rows in each block of a complete binary tree: its leaves from left to right, then each level above, and the
  /// root last. The order takes the blocks in this sequence. Entries couple a block only to its ancestors and
  /// descendants, and an empty block has no rows below it.
  std::vector<Index> block_sizes;

  FactorSize cholesky;  ///< An estimate, from the sizes of the separators.
};

/// For the pattern of A + Aᵀ, on one rank. It gains from a point for each row. Waits for the context.
Dissection dissect(const Context& context, const Graph& pattern, const Point* points = nullptr);

}  // namespace kola::detail
