// What a direct solve of a matrix would cost, without its analysis. All is collective.
#pragma once

#include "base/host_memory.hpp"
#include "direct/host_solver.hpp"
#include "operator/matrix.hpp"

namespace kola::detail {

/// Whether LDLᵀ applies.
template <class Scalar>
bool equals_its_transpose(Matrix<Scalar>& matrix) {
  Inspection<Scalar>& inspection = matrix.inspection();
  return is_complex<Scalar> ? inspection.equals_its_transpose() : !inspection.asymmetric_entry().found();
}

/// Seldom more than the next, and found with no work at all.
template <class Scalar>
double least_direct_work(Matrix<Scalar>& matrix) {
  return DirectCost(DirectLibrary::mumps, static_cast<double>(matrix.entries()), matrix.ranks().size()).least();
}

/// Infinite if the factors are unlikely to fit in memory.
template <class Scalar>
double forecast_direct_work(Matrix<Scalar>& matrix) {
  const Communicator& ranks = matrix.ranks();
  const FactorSize own = made_collectively(ranks, [&] {
    const NodeBlocks& nodes = matrix.rows().nodes();
    return estimate_cholesky(to_host(matrix.context(), nodes.graph), nodes.size);
  });
  const auto sums = join_across(ranks, Sums<double, 2>{{own.entries, own.operations}});
  const DirectCost cost(direct_library(ranks), static_cast<double>(matrix.entries()), ranks.size());
  const FactorSize factors = cost.forecast({sums[0], sums[1]}, equals_its_transpose(matrix), is_complex<Scalar>);

  const double bytes_on_a_rank = factors.entries * sizeof(Wide<Scalar>) / ranks.size();
  if (on_any_rank(ranks, bytes_on_a_rank * (ranks.rank_on_node() + 1) > physical_memory_left())) return HUGE_VAL;
  constexpr double refinements = 2;
  return cost.analysis(factors) + cost.factorization(factors) + refinements * cost.substitution(factors);
}

}  // namespace kola::detail
