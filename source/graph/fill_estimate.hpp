#pragma once

#include "sparse/host_rows.hpp"

namespace kola::detail {

/// What a sparse factorisation stores and computes.
struct FactorSize {
  double entries = 0;
  double operations = 0;  ///< Real additions and multiplications.

  /// Each is dense, and eliminates so many pivots, which are coupled to a border of later rows.
  void add_fronts(double count, double pivots, double border) {
    entries += count * (pivots * border + pivots * pivots / 2);
    operations += count * pivots * (pivots * pivots / 3 + pivots * border + border * border);
  }
};

/// Roughly that of a real Cholesky factorisation after nested dissection, for the cost of a few passes over the graph.
/// Each node has `node_size` unknowns. Columns past the last row are ignored.
FactorSize estimate_cholesky(const HostGraph& graph, int node_size);

}  // namespace kola::detail
