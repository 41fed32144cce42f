#pragma once

#include "cli/compressed_matrix.hpp"

namespace kola::cli {

/// A rank for each node of `node_size` rows of a whole square matrix, such that few entries couple two ranks.
/// Empty if this build has no METIS, or the graph does not suit it.
std::vector<int> owners_by_metis(const CompressedMatrix& matrix, int node_size, int ranks);

}  // namespace kola::cli
