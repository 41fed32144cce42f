// [A Bᴴ; −B C], with A and C definite, is a saddle point whose second equation has changed sign. Its diagonal does not
// tell the fields apart, but the skew entries between them do.
#pragma once

#include "parallel/reductions.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Calls `visit(column, is_skew)` for a row's entries that equal their mirror images, or the negatives of those. The
/// rows are taken with positive diagonals, and ghosts are left out.
template <class Scalar, class Visit>
KOLA_DEVICE void for_each_mirrored(const BlockRows<Scalar>& rows, const Scalar* diagonal, Index row,
                                   const Visit& visit) {
  rows.for_each_entry(row, [&](const Scalar& value, Index column) {
    const Offset place = column < rows.rows && column != row ? rows.find(column, row) : -1;
    if (place < 0) return;
    const Scalar mirror = conjugate(rows.values[place]);
    const double rounding = 1000 * epsilon<Scalar> * magnitude(value);
    const bool signs_differ = (real_part(diagonal[row]) < 0) != (real_part(diagonal[column]) < 0);
    if (magnitude(value - mirror) < rounding) visit(column, signs_differ);
    if (magnitude(value + mirror) < rounding) visit(column, !signs_differ);
  });
}

/// The second field is the smaller one, so most entries in its rows belong to B.
template <class Scalar>
KOLA_DEVICE bool is_mostly_skew(const BlockRows<Scalar>& rows, const Scalar* diagonal, Index row) {
  Offset skew = 0;
  for_each_mirrored(rows, diagonal, row, [&](Index /*column*/, bool is_skew) { skew += is_skew ? 1 : 0; });
  return 2 * skew > rows.length(row);
}

/// From a sample of the rows. Collective.
template <class Scalar>
bool has_skew_coupling(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal) {
  const BlockRows<Scalar> rows = matrix.rows();
  const Index count = rows.rows;
  const auto add = KOLA_LAMBDA(Index sample, Sums<GlobalIndex, 2> & kinds) {
    kinds[is_mostly_skew(rows, diagonal, static_cast<Index>(scramble(sample) % count)) ? 1 : 0] += 1;
  };
  const auto kinds =
      reduce_over_ranks<Sums<GlobalIndex, 2>>(matrix.context(), "kola::Schur::sample_skew", smaller(count, 1024), add);
  return 100 * kinds[1] > kinds[0] && kinds[1] < kinds[0];
}

/// Rows beside a boundary have lost entries, so each row's neighbours vote on its field.
template <class Scalar>
void mark_by_skew_coupling(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, std::uint8_t* marks) {
  const BlockRows<Scalar> rows = matrix.rows();
  const Index count = rows.rows;
  const Array<std::uint8_t> guesses(matrix.context(), count);
  std::uint8_t* guess = guesses.data();
  for_each(
      matrix.context(), "kola::Schur::guess_fields", count,
      KOLA_LAMBDA(Index row) { guess[row] = is_mostly_skew(rows, diagonal, row) ? 1 : 0; });
  for_each(
      matrix.context(), "kola::Schur::vote_on_fields", count, KOLA_LAMBDA(Index row) {
        int votes = 0;
        for_each_mirrored(rows, diagonal, row,
                          [&](Index column, bool is_skew) { votes += (guess[column] != 0) != is_skew ? 1 : -1; });
        marks[row] = votes > 0 ? 1 : 0;
      });
}

}  // namespace kola::detail
