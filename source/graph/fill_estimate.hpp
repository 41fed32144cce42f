#pragma once

#include "sparse/host_rows.hpp"

namespace kola::detail {

/// What a sparse factorisation stores and computes.
struct FactorSize {
  double entries = 0;
  double operations = 0;  ///< Real additions and multiplications.
};

/// Roughly that of a real Cholesky factorisation after nested dissection, for the cost of a few passes over the graph.
/// Each node has `node_size` unknowns. Columns past the last row are ignored.
FactorSize estimate_cholesky(const HostGraph& graph, int node_size);

}  // namespace kola::detail
