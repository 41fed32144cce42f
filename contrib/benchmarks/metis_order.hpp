#pragma once

#include "graph/fill_estimate.hpp"

namespace kola::benchmark {

/// The rows of a symmetric pattern in the order of METIS_NodeND.
std::vector<Index> order_by_metis(const detail::HostGraph& pattern);

/// The exact size of the Cholesky factor in this order.
detail::FactorSize count_cholesky(const detail::HostGraph& pattern, const std::vector<Index>& rows);

}  // namespace kola::benchmark
