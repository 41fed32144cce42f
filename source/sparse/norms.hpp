// Norms of a matrix of scalars. Both are collective.
#pragma once

#include "parallel/reductions.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

template <class Scalar>
double frobenius_norm_of(const BlockMatrix<Scalar>& matrix) {
  const Scalar* values = matrix.values.data();
  const auto add = KOLA_LAMBDA(Offset k, Norm & norm) { norm.add(widen(values[k])); };
  return reduce_over_ranks<Norm>(matrix.context(), "kola::SparseMatrix::frobenius_norm", matrix.graph.entries, add)
      .value();
}

template <class Scalar>
double largest_row_sum(const BlockMatrix<Scalar>& matrix) {
  const BlockRows<Scalar> rows = matrix.rows();
  const auto add = KOLA_LAMBDA(Index row, Largest & largest) {
    double sum = 0;
    for (Offset k = rows.begin(row); k < rows.end(row); ++k) sum += magnitude(rows.values[k]);
    largest.add(sum);
  };
  return reduce_over_ranks<Largest>(matrix.context(), "kola::SparseMatrix::row_sums", rows.rows, add).value;
}

}  // namespace kola::detail
