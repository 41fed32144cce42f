#pragma once

#include <kola/io/matrix_market.hpp>

namespace kola::cli {

/// One rank's rows of an m×n matrix, with global columns that ascend in each row.
struct CompressedMatrix {
  GlobalIndex m = 0;
  GlobalIndex n = 0;
  Index owned_columns = 0;
  std::vector<Offset> offsets = {0};
  std::vector<Index> columns;
  HostValues values;

  Index owned_rows() const { return static_cast<Index>(offsets.size()) - 1; }
};

/// All rows, with duplicates summed.
CompressedMatrix compress(const CoordinateMatrix& entries);

/// The whole square `matrix`, with its row and column order[i] as the i-th.
CompressedMatrix reorder(const CompressedMatrix& matrix, const std::vector<Index>& order);

/// SparseMatrix::block_size() for a whole matrix that is still on the host.
int node_block_size(const CompressedMatrix& matrix);

}  // namespace kola::cli
