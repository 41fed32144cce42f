// Builds a matrix whose rows are sums of scattered terms, in two passes that a Team makes over each row:
//
//   count_rows(matrix, label, guess, columns)      columns(team, row, table) calls table.enter(column) for each term.
//                                                  A row has about `guess` distinct ones
//   fill_rows(matrix, label, lanes, order, terms)  terms(team, row, table) adds each term to table[column], a block by
//                                                  rows, on `lanes` or more. Terms::is_scalar promises 1×1 blocks
//
// The first pass need not be repeated for new values. Lanes that add to the same value must take turns, so sums need no
// atomics, and repeat to the bit. Both passes wait for the context.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Whether the columns of each row ascend. If not, their order may vary between runs.
enum class RowOrder { sorted, any };

/// Up to this many columns are sorted by counting the smaller ones for each, which needs no branches.
inline constexpr int most_sorted_by_counting = 256;

KOKKOS_INLINE_FUNCTION int count_below(const Index* columns, int length, Index column) {
  int count = 0;
  for (int i = 0; i < length; ++i) count += columns[i] < column ? 1 : 0;
  return count;
}

}  // namespace kola::detail

#if KOLA_GPU_PATHS
#include "sparse/spgemm/hashed_rows.hpp"
#else
#include "sparse/spgemm/dense_rows.hpp"
#endif
