// Which entries an incomplete factorisation keeps beyond the matrix's own. It includes no Kokkos header.
#pragma once

#include "sparse/host_rows.hpp"

namespace kola::detail {

/// Pairs of nodes, each for both directions. They may repeat, and include the matrix's own entries and the diagonal.
struct Edges {
  std::vector<Index> from;
  std::vector<Index> to;
};

/// For a symmetric graph whose nodes are eliminated in this `sequence`.
/// @throws SetupError, as the next does, if the factors would have over 100 times the entries of the matrix.
Edges fill_by_level(const HostGraph& graph, const std::vector<Index>& sequence, int level);

/// The nodes of what ILUT keeps, for a square matrix with no zero on its diagonal.
template <class Value>
Edges fill_by_threshold(const HostRows<Value>& matrix, int node_size, double drop_tolerance, double fill);

}  // namespace kola::detail
