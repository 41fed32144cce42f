// Tells the fluxes of a mixed method, whose block is a mass matrix, from fields whose block is a stiffness.
#pragma once

#include "block/fields.hpp"
#include "multigrid/coarsening/vertices.hpp"
#include "operator/row_sums.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {

/// Whether a first field is all fluxes, and so has no smooth error for coarse levels to remove. The faces' normals give
/// its entries both signs, which a stiffness with a small mass term lacks. Collective.
template <class Scalar>
bool holds_only_fluxes(Matrix<Scalar>& block) {
  constexpr GlobalIndex samples = 1 << 12;
  const Hints<Scalar>& hints = block.hints();
  if (hints.near_nullspace || hints.points || hints.auxiliary_spaces) return false;
  const RowSumFacts sums = survey_row_sums(block.rows(), samples);
  return 100 * sums.with_nonzero_row_sum > 98 * sums.rows && 4 * sums.with_both_signs > sums.rows &&
         !block.inspection().asymmetric_entry().found() && !has_hierarchical_basis(block.rows());
}

/// Poroelasticity in three fields has a displacement and a flux on one side of its saddle point, and no one model of
/// the Schur complement suits both. Null unless the hints name fields of both kinds. A flux is one whose rows hardly
/// ever sum to zero. Collective.
template <class Scalar>
FieldMarks mark_all_but_fluxes(Matrix<Scalar>& matrix) {
  static constexpr int most = 8;
  using Counts = Sums<GlobalIndex, 2 * most>;
  if (!matrix.hints().fields) return nullptr;
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const Array<Index> field_array = with_ghost_values(matrix.rows(), matrix.hints().fields->data());
  const Index* fields = field_array.data();
  const auto look = KOLA_LAMBDA(Index row, Extremes & range) { range.add(fields[row]); };
  const double last = reduce_over_ranks<Extremes>(matrix.context(), "kola::Schur::count_fields", rows.rows, look).most;
  if (last < 2 || last >= most) return nullptr;

  const FieldMarks second_field = mark_second_field(matrix);
  const std::uint8_t* is_second = second_field->data();
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  const auto count = KOLA_LAMBDA(Index row, Counts & counts) {
    if (is_second[row] != 0) return;
    Wide<Scalar> sum = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (fields[column] == fields[row]) sum += widen(value);
    });
    counts[2 * fields[row] + (magnitude(sum) >= least_row_sum * magnitude(diagonal[row]) ? 1 : 0)] += 1;
  };
  const auto counts = reduce_over_ranks<Counts>(matrix.context(), "kola::Schur::survey_fields", rows.rows, count);
  unsigned fluxes = 0;
  bool has_stiffness = false;
  for (int field = 0; field < most; ++field) {
    if (counts[2 * field + 1] > 9 * counts[2 * field]) fluxes |= 1U << field;
    has_stiffness = has_stiffness || counts[2 * field] > counts[2 * field + 1];
  }
  if (fluxes == 0 || !has_stiffness) return nullptr;
  return mark_rows_where(
      matrix.range(), KOLA_LAMBDA(Index row) { return is_second[row] != 0 || (fluxes >> fields[row] & 1) == 0; });
}

}  // namespace kola::detail
