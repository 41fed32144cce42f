#pragma once

#include "sparse/host_rows.hpp"

namespace kola::detail {

/// The row for each column that makes the product of the diagonal largest. `sizes` holds the magnitudes of a square
/// matrix. Columns that no such choice can serve take the rows that are left.
std::vector<Index> match_rows(const HostRows<double>& sizes);

/// The nodes of a symmetric graph, in an order that keeps neighbours close.
std::vector<Index> reverse_cuthill_mckee(const HostGraph& graph);

}  // namespace kola::detail
