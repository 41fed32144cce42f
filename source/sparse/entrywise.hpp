// Matrices of scalars that take the pattern of another. All is collective.
#pragma once

#include "sparse/all_columns.hpp"
#include "sparse/block_matrix.hpp"
#include "sparse/sum.hpp"
#include "sparse/transpose.hpp"

namespace kola::detail {

/// Gives `result` the pattern of `matrix`, and value(row, column, entry) for each entry. It may be that matrix.
template <class Scalar, class Value>
void map_entries(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix, const Value& value) {
  if (!result.is_counted()) result.share_pattern(matrix);
  collectively(matrix.ranks(), [&] { result.allocate_entries(); });
  const BlockRows<Scalar> from = matrix.rows();
  Scalar* to = result.values.data();
  for_each_entry(
      matrix.context(), "kola::Sparse::map_entries", matrix.graph,
      KOLA_LAMBDA(Index row, Offset k) { to[k] = value(row, from.columns[k], from.values[k]); });
}

/// Makes `result` the matrix with each row divided by its number.
template <class Scalar>
void divide_rows(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix, const Scalar* divisors) {
  map_entries(
      result, matrix, KOLA_LAMBDA(Index row, Index /*column*/, Scalar entry) { return entry / divisors[row]; });
}

template <class Scalar>
void take_magnitudes(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix) {
  map_entries(
      result, matrix, KOLA_LAMBDA(Index /*row*/, Index /*column*/, Scalar entry) {
        return Scalar(static_cast<RealOf<Scalar>>(magnitude(entry)));
      });
}

/// The diagonal of L W R, without its other entries. W is the diagonal matrix of the `weights`, or else the identity.
template <class Scalar>
Array<Scalar> diagonal_of_product(const BlockMatrix<Scalar>& left, const double* weights,
                                  const BlockMatrix<Scalar>& right) {
  const Context& context = left.context();
  BlockMatrix<Scalar> weighted(context), mirrored(context), of_left(context), of_right(context);
  map_entries(
      weighted, right, KOLA_LAMBDA(Index row, Index /*column*/, Scalar entry) {
        return weights != nullptr ? Scalar(widen(entry) * weights[row]) : entry;
      });
  transpose(mirrored, weighted, Transposition::plain);
  add(of_left, 1, left, 0, mirrored);  // both on one pattern
  add(of_right, 0, left, 1, mirrored);
  const BlockRows<Scalar> rows = of_left.rows();
  const Scalar* factors = of_right.values.data();
  auto result = made_collectively(left.ranks(), [&] { return Array<Scalar>(context, rows.rows); });
  Scalar* diagonal = result.data();
  for_each_team(
      context, "kola::Sparse::diagonal_of_product", rows.rows, of_left.lanes(),
      KOLA_LAMBDA(const Team& team, Index row) {
        Wide<Scalar> sum = 0;
        for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size)
          sum += widen(rows.values[k]) * widen(factors[k]);
        sum = team.sum(sum);
        if (team.lane == 0) diagonal[row] = Scalar(sum);
      });
  return result;
}

}  // namespace kola::detail
