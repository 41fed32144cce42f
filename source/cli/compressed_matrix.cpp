#include "cli/compressed_matrix.hpp"

#include <algorithm>
#include <kola/algebra/matrix_options.hpp>
#include <numeric>
#include <type_traits>

#include "sparse/host_rows.hpp"

namespace kola::cli {
namespace {

/// Builds a whole matrix from `source`. `list_row` gives a row's columns, each with the place of its value.
template <class Source, class ListRow>
CompressedMatrix build_rows(const Source& source, ListRow list_row) {
  CompressedMatrix matrix;
  matrix.m = source.m;
  matrix.n = source.n;
  matrix.owned_columns = static_cast<Index>(source.n);
  matrix.columns.reserve(source.columns.size());
  matrix.values = std::visit(
      [&](const auto& values) -> HostValues {
        std::decay_t<decltype(values)> sums;
        sums.reserve(values.size());
        std::vector<std::pair<Index, Offset>> entries;
        for (Index row = 0; row < source.m; ++row) {
          entries.clear();
          list_row(row, entries);
          std::sort(entries.begin(), entries.end());
          Index previous = -1;
          for (const auto& [column, place] : entries) {
            if (column != previous) {
              matrix.columns.push_back(column);
              sums.emplace_back();
            }
            sums.back() += values[place];
            previous = column;
          }
          matrix.offsets.push_back(static_cast<Offset>(sums.size()));
        }
        return sums;
      },
      source.values);
  return matrix;
}

bool has_full_blocks(const CompressedMatrix& matrix, int size) {
  if (matrix.m % size != 0 || matrix.n % size != 0) return false;
  for (Index row = 0; row < matrix.m; ++row) {
    const Index first_row = row - row % size;
    const Offset length = matrix.offsets[row + 1] - matrix.offsets[row];
    if (length % size != 0 || length != matrix.offsets[first_row + 1] - matrix.offsets[first_row]) return false;
    for (Offset k = 0; k < length; ++k) {
      const Index first_column = matrix.columns[matrix.offsets[first_row] + k - k % size];
      if (first_column % size != 0 || matrix.columns[matrix.offsets[row] + k] != first_column + k % size) return false;
    }
  }
  return true;
}

}  // namespace

CompressedMatrix compress(const CoordinateMatrix& entries) {
  std::vector<Offset> starts(entries.m + 1);
  for (const Index row : entries.rows) ++starts[row];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Offset> by_row(entries.rows.size());
  for (std::size_t k = 0; k < by_row.size(); ++k) by_row[--starts[entries.rows[k]]] = static_cast<Offset>(k);

  return build_rows(entries, [&](Index row, auto& list) {
    for (Offset k = starts[row]; k < starts[row + 1]; ++k) list.emplace_back(entries.columns[by_row[k]], by_row[k]);
  });
}

CompressedMatrix reorder(const CompressedMatrix& matrix, const std::vector<Index>& order) {
  const std::vector<Index> new_number = detail::inverse_of(order);
  return build_rows(matrix, [&](Index row, auto& list) {
    for (Offset k = matrix.offsets[order[row]]; k < matrix.offsets[order[row] + 1]; ++k)
      list.emplace_back(new_number[matrix.columns[k]], k);
  });
}

int node_block_size(const CompressedMatrix& matrix) {
  int size = matrix.columns.empty() ? 1 : detail::largest_block;
  while (size > 1 && !has_full_blocks(matrix, size)) --size;
  return size;
}

}  // namespace kola::cli
