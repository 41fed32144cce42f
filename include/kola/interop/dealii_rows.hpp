#pragma once

#include <deal.II/lac/sparse_matrix.h>

#include <cstdint>
#include <vector>

namespace kola::deal_ii::detail {

/// A copy of a deal.II matrix's entries, in its own order, which puts the diagonal first in each row.
template <class Number>
struct CompressedRows {
  CompressedRows() = default;

  explicit CompressedRows(const dealii::SparseMatrix<Number>& A) {
    columns.reserve(A.n_nonzero_elements());
    values.reserve(A.n_nonzero_elements());
    for (std::size_t row = 0; row < A.m(); ++row) {
      for (auto entry = A.begin(row), end = A.end(row); entry != end; ++entry) {
        columns.push_back(entry->column());
        values.push_back(entry->value());
      }
      offsets.push_back(columns.size());
    }
  }

  std::vector<std::int64_t> offsets = {0};
  std::vector<std::int64_t> columns;
  std::vector<Number> values;  ///< As update_values takes them.
};

}  // namespace kola::deal_ii::detail
