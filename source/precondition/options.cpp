#include "precondition/options.hpp"

#include <cmath>

namespace kola {

using namespace detail;

Domain<Backend> detail::backends() {
  return choices<Backend>({{"kola", Backend::kola}, {"cusparse", Backend::cusparse}});
}

Domain<Precision> detail::precisions() {
  return choices<Precision>(
      {{"auto", Precision::automatic}, {"float", Precision::single}, {"double", Precision::full}});
}

OptionList list_options(JacobiOptions& options) {
  return {{"jacobi.block_size", options.block_size, integers(0, largest_block),
           "Size of the inverted diagonal blocks; 0 takes the matrix's node blocks"}};
}

OptionList list_options(ChebyshevOptions& options) {
  return {
      {"chebyshev.degree", options.degree, integers(1, 100), "Applications of Jacobi in one of Chebyshev"},
      {"chebyshev.smoothing_range", options.smoothing_range, numbers(1, 1e12),
       "Largest over smallest eigenvalue that is damped"},
      {"chebyshev.max_eigenvalue", options.max_eigenvalue, numbers(0, INFINITY),
       "Bound on the eigenvalues after Jacobi; 0 has it estimated"},
  };
}

OptionList list_options(FactorizationOptions& options, const std::string& method) {
  const auto orderings = choices<Ordering>(
      {{"auto", Ordering::automatic}, {"multicolour", Ordering::multicolour}, {"natural", Ordering::natural}});
  return {
      {method + ".ordering", options.ordering, orderings, "Elimination order; auto is natural on one CPU thread only"},
      {method + ".precision", options.precision, precisions(), "As precision, for this method alone"},
      {method + ".backend", options.backend, backends(), "Who factorises and solves; cusparse takes the natural order"},
      {method + ".shift", options.shift, numbers(0, 1000),
       "Fraction of the diagonal added to it; grows if a pivot fails"},
      {method + ".overlap", options.overlap, integers(0, 10),
       "Layers of other ranks' rows to include; 0 is block Jacobi"},
  };
}

}  // namespace kola
