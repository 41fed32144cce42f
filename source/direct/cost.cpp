// The constants are fitted to what kola_direct_costs prints for eleven systems of 23,000 to 146,000 rows, with
// MUMPS 5.5 and OpenBLAS on one core of an AMD EPYC. Those of Eigen are estimates.
#include "direct/cost.hpp"

#include <cmath>

#include "base/work.hpp"

namespace kola::detail {

namespace {

/// Of a good ordering, over those of estimate_cholesky().
constexpr double share_of_entries = 0.55;
constexpr double share_of_operations = 0.28;

/// In seconds.
constexpr double to_start = 0.02;
constexpr double to_gather_an_entry = 50e-9;
constexpr double to_order_a_factor_entry = 20e-9;
constexpr double to_assemble_a_factor_entry = 30e-9;
constexpr double to_substitute_a_factor_entry = 2e-9;
constexpr double for_an_operation_of_mumps = 0.03e-9;
constexpr double for_an_operation_of_eigen = 0.2e-9;

}  // namespace

DirectCost::DirectCost(DirectLibrary library, double entries, int ranks)
    : library_(library), entries_(entries), ranks_(ranks) {}

double DirectCost::work_of(double seconds, bool is_shared) const {
  return seconds * work_in_a_second * (is_shared && library_ == DirectLibrary::mumps ? 1 : ranks_);
}

FactorSize DirectCost::forecast(FactorSize factors, bool is_symmetric, bool is_complex) const {
  // In three dimensions, the entries grow as the 4/3 power of the rows, and the operations as their square.
  factors.entries *= share_of_entries * std::cbrt(ranks_);
  factors.operations *= share_of_operations * ranks_ * (is_complex ? 4 : 1);
  const double triangles = is_symmetric && library_ == DirectLibrary::mumps ? 1 : 2;
  // Eigen orders for AᵀA, whose separators are wider.
  const double width = library_ == DirectLibrary::eigen ? 1.5 : 1;
  return {factors.entries * triangles * width, factors.operations * triangles * std::pow(width, 3)};
}

double DirectCost::least() const {
  const FactorSize factors{3 * entries_, 0};
  return analysis(factors) + factorization(factors);
}

double DirectCost::analysis(const FactorSize& factors) const {
  return work_of(to_start + to_gather_an_entry * entries_ + to_order_a_factor_entry * factors.entries, false);
}

double DirectCost::factorization(const FactorSize& factors) const {
  const double rate = library_ == DirectLibrary::mumps ? for_an_operation_of_mumps : for_an_operation_of_eigen;
  return work_of(to_assemble_a_factor_entry * factors.entries + rate * factors.operations, true);
}

double DirectCost::substitution(const FactorSize& factors) const {
  return work_of(to_substitute_a_factor_entry * factors.entries, true);
}

}  // namespace kola::detail
