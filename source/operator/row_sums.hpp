#pragma once

#include "parallel/reductions.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// The share of its diagonal from which a row's sum counts as not zero.
inline constexpr double least_row_sum = 0.02;

/// How many of the rows that were looked at, on all ranks, have each property.
struct RowSumFacts {
  GlobalIndex rows = 0;
  GlobalIndex vanishing = 0;  ///< The entries sum to zero, up to rounding.
  GlobalIndex with_nonzero_row_sum =
      0;  ///< Their sum is a fair share of the diagonal, as at a boundary or under a mass term.
  GlobalIndex far_from_diagonal_dominance = 0;  ///< Their magnitudes sum to many times the diagonal.
  GlobalIndex with_both_signs = 0;              ///< Each sign has a fair share of the entries beside the diagonal.

  KOKKOS_INLINE_FUNCTION void join(const RowSumFacts& other) {
    rows += other.rows;
    vanishing += other.vanishing;
    with_nonzero_row_sum += other.with_nonzero_row_sum;
    far_from_diagonal_dominance += other.far_from_diagonal_dominance;
    with_both_signs += other.with_both_signs;
  }
};

/// Looks at all rows of a square matrix, or at a sample of about `most`. Collective.
template <class Scalar>
RowSumFacts survey_row_sums(const BlockMatrix<Scalar>& matrix, GlobalIndex most = INT64_MAX) {
  static constexpr double dominance_factor = 5;
  const BlockRows<Scalar> rows = matrix.rows();
  const Index count = rows.rows;
  const GlobalIndex stride = matrix.range.size() / most + 1;
  const auto add = KOLA_LAMBDA(Index sample, RowSumFacts & facts) {
    const GlobalIndex row = sample * stride + static_cast<GlobalIndex>(scramble(sample) % stride);
    if (row >= count) return;
    Wide<Scalar> sum = 0;
    double norm = 0;
    double diagonal = 0;
    double balance = 0;
    rows.for_each_entry(static_cast<Index>(row), [&](const Scalar& value, Index column) {
      sum += widen(value);
      norm += magnitude(value);
      if (column == row) diagonal = magnitude(value);
      if (column != row) balance += real_part(value);
    });
    if (norm == diagonal) return;  // a Dirichlet row says nothing about the equation
    facts.rows += 1;
    facts.vanishing += magnitude(sum) <= 100 * epsilon<Scalar> * norm ? 1 : 0;
    facts.with_nonzero_row_sum += magnitude(sum) >= least_row_sum * diagonal ? 1 : 0;
    facts.far_from_diagonal_dominance += norm > dominance_factor * diagonal ? 1 : 0;
    facts.with_both_signs += 2 * magnitude(balance) < norm - diagonal ? 1 : 0;
  };
  return reduce_over_ranks<RowSumFacts>(matrix.context(), "kola::SparseMatrix::survey_row_sums",
                                        static_cast<Offset>(count / stride + 1), add);
}

}  // namespace kola::detail
