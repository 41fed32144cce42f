// The constants are fitted to the zoo: MUMPS 5.5 with OpenBLAS on one core of an AMD EPYC, and cuDSS 1.0 on an H100.
// Those of Eigen are estimates. kola_direct_costs prints the forecasts beside the times.
#include "direct/cost.hpp"

#include <cmath>

#include "base/work.hpp"

namespace kola::detail {
namespace {

/// In seconds.
struct Rates {
  double to_start;
  double to_read_an_entry;
  double to_analyze_a_factor_entry;
  double to_assemble_a_factor_entry;
  double for_an_operation;
  double to_substitute_a_factor_entry;
};

Rates rates_of(DirectLibrary library) {
  if (library == DirectLibrary::cudss) return {0.03, 5e-9, 0.2e-9, 0.5e-9, 0.1e-12, 0.01e-9};
  return {0.02, 50e-9, 20e-9, 30e-9, library == DirectLibrary::mumps ? 0.03e-9 : 0.2e-9, 2e-9};
}

}  // namespace

// In three dimensions, the entries grow as the 4/3 power of the rows, and the operations as their square.
FactorSize well_ordered(FactorSize estimates, int ranks) {
  constexpr double share_of_entries = 0.55;
  constexpr double share_of_operations = 0.28;
  return {share_of_entries * estimates.entries * std::cbrt(ranks), share_of_operations * estimates.operations * ranks};
}

DirectCost::DirectCost(DirectLibrary library, double entries, int ranks)
    : library_(library), entries_(entries), ranks_(ranks) {}

double DirectCost::work_of(double seconds, bool is_shared) const {
  return seconds * work_in_a_second * (is_shared && library_ == DirectLibrary::mumps ? 1 : ranks_);
}

FactorSize DirectCost::factors(FactorSize cholesky, bool is_symmetric, bool is_complex) const {
  const double triangles = is_symmetric && library_ != DirectLibrary::eigen ? 1 : 2;
  // Eigen orders for AᵀA, whose separators are wider.
  const double width = library_ == DirectLibrary::eigen ? 1.5 : 1;
  return {cholesky.entries * triangles * width,
          cholesky.operations * triangles * std::pow(width, 3) * (is_complex ? 4 : 1)};
}

double DirectCost::whole(const FactorSize& factors) const {
  constexpr double refinements = 2;
  const Rates rates = rates_of(library_);
  const double to_analyze =
      rates.to_start + rates.to_read_an_entry * entries_ + rates.to_analyze_a_factor_entry * factors.entries;
  return work_of(to_analyze, false) + factorization(factors) + refinements * substitution(factors);
}

double DirectCost::least() const {
  const double to_dissect = library_ == DirectLibrary::cudss ? 0.06 + 5e-9 * entries_ : 0;
  return work_of(to_dissect, false) + whole({3 * entries_, 0});
}

double DirectCost::factorization(const FactorSize& factors) const {
  const Rates rates = rates_of(library_);
  return work_of(rates.to_assemble_a_factor_entry * factors.entries + rates.for_an_operation * factors.operations,
                 true);
}

double DirectCost::substitution(const FactorSize& factors) const {
  return work_of(rates_of(library_).to_substitute_a_factor_entry * factors.entries, true);
}

}  // namespace kola::detail
