// Pressure stabilisation fills the zero block of a flow's matrix with a Laplacian, and convection spoils its symmetry.
// What still marks a pressure's row is that its entries in the pressures' columns sum to zero.
#pragma once

#include "operator/matrix.hpp"
#include "operator/row_sums.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {

/// Whether the rows whose diagonal has the rarer sign are like that. Collective.
template <class Scalar>
bool has_stabilized_pressure(Matrix<Scalar>& matrix) {
  const DiagonalFacts& facts = matrix.inspection().diagonal_facts();
  if (facts.has_one_sign() || facts.first_zero.found()) return false;
  const double usual_sign = facts.is_mostly_positive() ? 1 : -1;
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  const Array<double> mark_array = on_all_columns(
      matrix.rows(), KOLA_LAMBDA(Index row) { return usual_sign * real_part(diagonal[row]) < 0 ? 1.0 : 0.0; });
  const double* is_rare = mark_array.data();
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const auto vote = KOLA_LAMBDA(Index row, Sums<GlobalIndex> & lead) {
    if (is_rare[row] == 0) return;
    Wide<Scalar> sum = 0;
    bool meets_others = false;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (is_rare[column] != 0) sum += widen(value);
      if (is_rare[column] == 0 && value != Scalar(0)) meets_others = true;
    });
    lead[0] += meets_others && magnitude(sum) < least_row_sum * magnitude(diagonal[row]) ? 1 : -1;
  };
  return reduce_over_ranks<Sums<GlobalIndex>>(matrix.context(), "kola::Schur::find_stabilization", rows.rows, vote)[0] >
         0;
}

}  // namespace kola::detail
