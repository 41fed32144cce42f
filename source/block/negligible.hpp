#pragma once

#include "operator/matrix.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {

/// Codes leave rounding on a pressure's diagonal, or a tiny value that keeps a direct solver from a zero pivot.
inline constexpr double negligible_diagonal = 1e-10;

template <class Scalar>
KOKKOS_INLINE_FUNCTION bool has_negligible_diagonal(const BlockRows<Scalar>& rows, const Scalar* diagonal, Index row) {
  return magnitude(diagonal[row]) <= negligible_diagonal * rows.largest_in_row(row);
}

/// Zeros included. It reads the matrix only if the diagonal's range leaves room for others. Collective.
template <class Scalar>
GlobalIndex count_negligible_diagonals(Matrix<Scalar>& matrix) {
  const DiagonalFacts& facts = matrix.inspection().diagonal_facts();
  if (facts.sizes.least > std::sqrt(negligible_diagonal) * facts.sizes.most) return facts.zeros[0];
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  const auto add = KOLA_LAMBDA(Index row, Sums<GlobalIndex> & count) {
    count[0] += has_negligible_diagonal(rows, diagonal, row) ? 1 : 0;
  };
  return reduce_over_ranks<Sums<GlobalIndex>>(matrix.context(), "kola::Schur::count_negligible", rows.rows, add)[0];
}

}  // namespace kola::detail
