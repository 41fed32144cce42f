#pragma once

#include "parallel/reductions.hpp"
#include "sparse/rank_matrix.hpp"

namespace kola::detail {

/// How many of the rows that were looked at, on all ranks, have each property.
struct RowSumFacts {
  GlobalIndex rows = 0;
  GlobalIndex vanishing = 0;  ///< The entries sum to zero, up to rounding.
  GlobalIndex anchored = 0;   ///< Their sum is a fair share of the diagonal, as at a boundary or under a mass term.
  GlobalIndex unruly = 0;     ///< They outweigh the diagonal many times.

  KOKKOS_INLINE_FUNCTION void join(const RowSumFacts& other) {
    rows += other.rows;
    vanishing += other.vanishing;
    anchored += other.anchored;
    unruly += other.unruly;
  }
};

/// Looks at all rows of a square matrix, or at a sample of about `most`. Collective.
template <class Scalar>
RowSumFacts survey_row_sums(const RankMatrix<Scalar>& matrix, GlobalIndex most = INT64_MAX) {
  static constexpr double anchoring_share = 0.02;
  static constexpr double unruly_factor = 5;
  const WholeRows<Scalar> rows = matrix.whole_rows();
  const Index count = rows.local.rows;
  const GlobalIndex stride = matrix.range.size() / most + 1;
  const auto add = KOLA_LAMBDA(Index sample, RowSumFacts & facts) {
    const GlobalIndex row = sample * stride + static_cast<GlobalIndex>(scramble(sample) % stride);
    if (row >= count) return;
    Wide<Scalar> sum = 0;
    double norm = 0;
    double diagonal = 0;
    rows.for_each_entry(static_cast<Index>(row), count, [&](const Scalar& value, Index column) {
      sum += widen(value);
      norm += magnitude(value);
      if (column == row) diagonal = magnitude(value);
    });
    if (norm == diagonal) return;  // a Dirichlet row says nothing about the equation
    facts.rows += 1;
    facts.vanishing += magnitude(sum) <= 100 * epsilon<Scalar> * norm ? 1 : 0;
    facts.anchored += magnitude(sum) >= anchoring_share * diagonal ? 1 : 0;
    facts.unruly += norm > unruly_factor * diagonal ? 1 : 0;
  };
  return reduce_over_ranks<RowSumFacts>(matrix.context(), "kola::SparseMatrix::survey_row_sums",
                                        static_cast<Offset>(count / stride + 1), add);
}

}  // namespace kola::detail
