// A number for each column that a rank's rows reach: those that it owns, and then its ghosts.
#pragma once

#include "operator/matrix.hpp"
#include "parallel/ghosts.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {

/// The columns of a matrix, with those that its coupling block reaches as the ghosts.
template <class Scalar>
const Partition& ghosted_columns(const RankMatrix<Scalar>& matrix) {
  return matrix.coupling ? matrix.pattern.coupling->domain : matrix.domain;
}

/// value(column) for the columns that this rank owns, followed by the owners' values for its ghosts. Collective.
template <class Scalar, class Value>
Array<double> on_all_columns(const RankMatrix<Scalar>& matrix, const Value& value) {
  const Partition& columns = ghosted_columns(matrix);
  const Index owned = columns.locally_owned_size();
  std::optional<Exchange<double>> halo;
  Array<double> result = made_collectively(columns.communicator(), [&] {
    if (matrix.coupling) halo.emplace(columns.ghosts()->route);
    return Array<double>(matrix.context(), owned + (matrix.coupling ? columns.n_ghosts() : 0));
  });
  double* values = result.data();
  for_each(matrix.context(), "kola::SparseMatrix::on_all_columns", owned,
           store_rows(each_row(value), Overwrite<double>{values}));
  if (!halo) return result;
  halo->forward(values, values + owned);
  matrix.context().fence();  // before the message buffers go
  return result;
}

template <class Scalar>
Array<double> copy_to_all_columns(const RankMatrix<Scalar>& matrix, const double* owned) {
  return on_all_columns(
      matrix, KOLA_LAMBDA(Index column) { return owned[column]; });
}

}  // namespace kola::detail
