// What the automatic choice asks of a matrix. All is collective.
#pragma once

#include "block/complement_fill.hpp"
#include "block/multipliers.hpp"
#include "block/negligible.hpp"
#include "block/skew_coupling.hpp"
#include "block/stabilized_pressure.hpp"
#include "multigrid/coarsening/vertices.hpp"
#include "multigrid/unknowns/guess.hpp"
#include "operator/matrix.hpp"
#include "operator/row_sums.hpp"
#include "solver/plan.hpp"

namespace kola::detail {

/// A second field is the smaller one. Without symmetry, mixed signs on the diagonal are no proof of one, unless a few
/// rows of the rarer sign lie beside many zeros, as under Newton's reaction term.
inline bool shows_two_fields(const DiagonalFacts& diagonal, GlobalIndex zeros, bool is_hermitian, GlobalIndex rows) {
  const GlobalIndex rarer = smaller(diagonal.signs[0], diagonal.signs[1]);
  const GlobalIndex second = larger(zeros, diagonal.zeros[0] + rarer);
  const bool signs_fit = is_hermitian || rarer <= zeros - diagonal.zeros[0] || rarer < diagonal.zeros[0] / 10;
  return second > 0 && 2 * second <= rows && signs_fit;
}

template <class Scalar>
MatrixTraits traits_of(Matrix<Scalar>& matrix, const Options& options) {
  const bool chooses_preconditioner = options.preconditioner == PreconditionerKind::automatic;
  MatrixTraits traits;
  if (options.solver == SolverKind::direct || (options.solver != SolverKind::automatic && !chooses_preconditioner))
    return traits;
  Inspection<Scalar>& inspection = matrix.inspection();
  const DiagonalFacts& diagonal = inspection.diagonal_facts();
  traits.rows = matrix.range().size();
  traits.entries = matrix.entries();
  const GlobalIndex zeros = count_negligible_diagonals(matrix);
  traits.has_zero_diagonal = zeros > 0;
  traits.is_hermitian = !inspection.asymmetric_entry().found();
  traits.is_complex_symmetric = is_complex<Scalar> && !traits.is_hermitian && inspection.equals_its_transpose();
  traits.may_be_definite = traits.is_hermitian && diagonal.has_one_sign() && zeros == 0;
  traits.has_two_fields =
      matrix.hints().second_field || shows_two_fields(diagonal, zeros, traits.is_hermitian, traits.rows) ||
      (!traits.is_hermitian && !traits.is_complex_symmetric &&
       (has_skew_coupling(matrix.rows(), inspection.diagonal().data()) || has_stabilized_pressure(matrix)));
  traits.has_near_nullspace = matrix.hints().near_nullspace || matrix.hints().points;
  traits.has_auxiliary_spaces = matrix.hints().auxiliary_spaces != nullptr;
  if (!chooses_preconditioner) return traits;
  traits.has_constraints = traits.has_two_fields && Multipliers::of(matrix).count() > 0;
  constexpr double most_fill = 10;
  traits.has_dense_complement =
      traits.has_two_fields && fill_from_long_rows(matrix.rows()) > most_fill * static_cast<double>(traits.entries);
  constexpr GlobalIndex samples = 1 << 14;
  const RowSumFacts sums = survey_row_sums(matrix.rows(), samples);
  if (sums.rows == 0) return traits;
  const auto rows = static_cast<double>(sums.rows);
  traits.with_nonzero_row_sum = static_cast<double>(sums.with_nonzero_row_sum) / rows;
  traits.far_from_diagonal_dominance = static_cast<double>(sums.far_from_diagonal_dominance) / rows;
  traits.with_both_signs = static_cast<double>(sums.with_both_signs) / rows;
  if (traits.may_be_definite && !suits_multigrid(traits))
    traits.has_low_order_space = has_hierarchical_basis(matrix.rows()) || guess_numbering(matrix.rows()).is_modal;
  return traits;
}

}  // namespace kola::detail
