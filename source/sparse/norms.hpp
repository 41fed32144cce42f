#pragma once

#include "parallel/reductions.hpp"
#include "sparse/rank_matrix.hpp"

namespace kola::detail {

template <class Scalar>
Norm sum_of_squares(const LocalMatrix<Scalar>& block) {
  const Scalar* values = block.values().data();
  const auto add = KOLA_LAMBDA(Offset k, Norm & norm) { norm.add(widen(values[k])); };
  return reduce_to_host<Norm>(block.context(), "kola::SparseMatrix::frobenius_norm", block.graph().entries, add);
}

/// Collective.
template <class Scalar>
double frobenius_norm_of(const RankMatrix<Scalar>& matrix) {
  Norm norm = sum_of_squares(matrix.local);
  if (matrix.coupling) norm.join(sum_of_squares(*matrix.coupling));
  return join_across(matrix.range.communicator(), norm).value();
}

/// Collective.
template <class Scalar>
double largest_row_sum(const RankMatrix<Scalar>& matrix) {
  const WholeRows<Scalar> rows = matrix.whole_rows();
  const auto add = KOLA_LAMBDA(Offset row, Largest & largest) {
    double sum = 0;
    rows.for_each_value(row, [&](const Scalar& value) { sum += magnitude(value); });
    largest.add(sum);
  };
  return reduce_over_ranks<Largest>(matrix.context(), "kola::SparseMatrix::row_sums", rows.local.rows, add).value;
}

}  // namespace kola::detail
