#include "precondition/options.hpp"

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
  return {{"jacobi.block_size", options.block_size, or_auto(integers(1, largest_block)),
           "Size of Jacobi's blocks, also in Chebyshev; auto takes the node blocks"}};
}

OptionList list_options(ChebyshevOptions& options) {
  return {
      {"chebyshev.degree", options.degree, integers(1, 100), "Applications of Jacobi in one of Chebyshev"},
      {"chebyshev.smoothing_range", options.smoothing_range, numbers(1, 1e12),
       "Largest over smallest eigenvalue that is damped"},
      {"chebyshev.max_eigenvalue", options.max_eigenvalue, or_auto(positive_numbers()),
       "Bound on the eigenvalues after Jacobi; auto has it estimated"},
  };
}

namespace {

/// What all incomplete factorisations have.
template <class Settings>
OptionList with_shared_options(OptionList own, Settings& options, const std::string& method) {
  const OptionList shared = {
      {method + ".sweeps", options.sweeps, integers(0, 100),
       "Jacobi sweeps for each triangular solve; 0 solves exactly"},
      {method + ".precision", options.precision, precisions(), "As precision, for this method alone"},
      {method + ".overlap", options.overlap, integers(0, 10),
       "Layers of other ranks' rows to include; 0 is block Jacobi"},
  };
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

}  // namespace

OptionList list_options(FactorizationOptions& options, const std::string& method) {
  const auto orderings = choices<Ordering>(
      {{"auto", Ordering::automatic}, {"multicolour", Ordering::multicolour}, {"natural", Ordering::natural}});
  const OptionList own = {
      {method + ".level", options.level, integers(0, 10), "Level of fill"},
      {method + ".ordering", options.ordering, orderings,
       "Elimination order; auto is natural on one CPU thread, or with sweeps"},
      {method + ".backend", options.backend, backends(), "Who factorises and solves; cusparse takes the natural order"},
      {method + ".shift", options.shift, numbers(0, 1000),
       "Fraction of the diagonal added to it; grows if a pivot fails"},
  };
  return with_shared_options(own, options, method);
}

OptionList list_options(ILUTOptions& options) {
  const OptionList own = {
      {"ilut.drop_tolerance", options.drop_tolerance, numbers(0, 1),
       "Size, beside a diagonal of 1, below which fill is dropped"},
      {"ilut.fill", options.fill, numbers(0, 1000), "Most entries that the threshold keeps, over the matrix's"},
  };
  return with_shared_options(own, options, "ilut");
}

OptionList list_options(DirectOptions& options) {
  return {{"direct.max_rows", options.max_rows, integers(0, INT32_MAX), "Most rows that the direct solve takes"}};
}

}  // namespace kola
