// Ruiz's scaling (RAL-TR-2001-034): rows and columns are divided by the roots of their largest entries, until all of
// those are near 1. The factors are powers of two, and so round nothing.
#pragma once

#include "operator/matrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {

struct Equilibration {
  Array<double> rows;
  Array<double> columns;  ///< The same, for a Hermitian matrix.

  Scales scales() const { return {true, rows.data(), columns.data()}; }
};

/// One step for the rows of `matrix`. `columns` includes the ghosts. Returns whether any factor has changed.
template <class Scalar>
bool balance_rows(const BlockMatrix<Scalar>& matrix, double* rows, const double* columns) {
  const BlockRows<Scalar> entries = matrix.rows();
  const auto balance = KOLA_LAMBDA(Index row, Flags & changes) {
    double largest = 0;
    entries.for_each_entry(row, [&](const Scalar& value, Index column) {
      largest = larger(largest, magnitude(value) * rows[row] * columns[column]);
    });
    const double step = normalizer(std::sqrt(2 * largest));
    rows[row] *= step;
    if (step != 1) changes.bits = 1;
  };
  return reduce_over_ranks<Flags>(matrix.context(), "kola::Equilibration::balance", entries.rows, balance).bits != 0;
}

/// Of a square matrix. Collective.
template <class Scalar>
Equilibration equilibrate(Matrix<Scalar>& matrix) {
  constexpr int most_steps = 20;  // each halves the exponents that are left
  const Index size = matrix.range().locally_owned_size();
  Equilibration result = made_collectively(matrix.ranks(), [&] {
    return Equilibration{Array<double>(matrix.context(), size), Array<double>(matrix.context(), size)};
  });
  fill(matrix.context(), result.rows.data(), size, 1.0);
  fill(matrix.context(), result.columns.data(), size, 1.0);
  const auto transposed = matrix.inspection().asymmetric_entry().found() ? matrix.copy_transposed() : nullptr;
  const BlockMatrix<Scalar>& by_columns = transposed ? transposed->rows() : matrix.rows();
  for (int step = 0; step < most_steps; ++step) {
    const Array<double> columns = with_ghost_values<double>(matrix.rows(), result.columns.data());
    const Array<double> rows = with_ghost_values<double>(by_columns, result.rows.data());
    const bool rows_changed = balance_rows(matrix.rows(), result.rows.data(), columns.data());
    if (!balance_rows(by_columns, result.columns.data(), rows.data()) && !rows_changed) break;
  }
  return result;
}

}  // namespace kola::detail
