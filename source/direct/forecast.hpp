// Which library would factorise a matrix, and what that would cost. All is collective.
#pragma once

#include "base/host_memory.hpp"
#include "direct/device_solver.hpp"
#include "direct/host_solver.hpp"
#include "operator/matrix.hpp"

namespace kola::detail {

template <class Scalar>
DirectCost cost_with(DirectLibrary library, Matrix<Scalar>& matrix) {
  return {library, static_cast<double>(matrix.entries()), matrix.ranks().size()};
}

template <class Scalar>
bool is_on_one_gpu(Matrix<Scalar>& matrix) {
  return on_gpu && matrix.ranks().size() == 1;
}

/// The host may be quicker for a small matrix. This loads no library.
template <class Scalar>
bool suits_cudss(Matrix<Scalar>& matrix) {
  return is_on_one_gpu(matrix) &&
         cost_with(DirectLibrary::cudss, matrix).least() < cost_with(DirectLibrary::mumps, matrix).least();
}

/// The host's libraries find their own order, so theirs is only estimated.
template <class Scalar>
FactorSize forecast_cholesky(DirectLibrary library, Matrix<Scalar>& matrix) {
  if (library == DirectLibrary::cudss) return matrix.dissection().cholesky;
  const FactorSize own = made_collectively(matrix.ranks(), [&] { return matrix.estimated_cholesky(); });
  const auto sums = join_across(matrix.ranks(), Sums<double, 2>{{own.entries, own.operations}});
  return well_ordered({sums[0], sums[1]}, matrix.ranks().size());
}

template <class Scalar>
FactorSize forecast_factors(DirectLibrary library, Matrix<Scalar>& matrix) {
  return cost_with(library, matrix)
      .factors(forecast_cholesky(library, matrix), matrix.inspection().equals_its_transpose(), is_complex<Scalar>);
}

template <class Scalar>
DirectLibrary direct_library(Matrix<Scalar>& matrix) {
  if (suits_cudss(matrix) && has_cudss()) return DirectLibrary::cudss;
  const DirectLibrary host = host_library(matrix.ranks());
  if (!is_on_one_gpu(matrix) || suits_cudss(matrix)) return host;
  const double on_host = cost_with(host, matrix).whole(forecast_factors(host, matrix));
  return cost_with(DirectLibrary::cudss, matrix).least() < on_host && has_cudss() ? DirectLibrary::cudss : host;
}

/// Seldom more than the next, and found with no work at all.
template <class Scalar>
double least_direct_work(Matrix<Scalar>& matrix) {
  return cost_with(suits_cudss(matrix) ? DirectLibrary::cudss : DirectLibrary::mumps, matrix).least();
}

/// Infinite if the factors are unlikely to fit in the host's memory. The device's is checked by the analysis.
template <class Scalar>
double forecast_direct_work(Matrix<Scalar>& matrix) {
  const Communicator& ranks = matrix.ranks();
  const DirectLibrary library = direct_library(matrix);
  const FactorSize factors = forecast_factors(library, matrix);

  const double bytes_on_a_rank =
      library == DirectLibrary::cudss ? 0 : factors.entries * sizeof(Wide<Scalar>) / ranks.size();
  if (on_any_rank(ranks, bytes_on_a_rank * (ranks.rank_on_node() + 1) > physical_memory_left())) return HUGE_VAL;
  return cost_with(library, matrix).whole(factors);
}

}  // namespace kola::detail
