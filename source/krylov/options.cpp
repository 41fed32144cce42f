#include "krylov/options.hpp"

#include <cmath>
#include <limits>

namespace kola {

using namespace detail;

OptionList list_options(Control& control) {
  return {
      {"rtol", control.rtol, or_auto(numbers(0, 1)), "Relative tolerance; auto is 1e-8, or 1e-5 for float"},
      {"atol", control.atol, numbers(0, INFINITY), "Absolute tolerance on the residual's norm"},
      {"reference", control.reference,
       choices<Reference>({{"rhs", Reference::rhs}, {"initial_residual", Reference::initial_residual}}),
       "The norm that rtol is a fraction of"},
      {"max_iterations", control.max_iterations, integers(0, std::numeric_limits<int>::max()),
       "Iterations after which a solve gives up"},
      {"time_limit", control.time_limit, or_unset("none", numbers(0, INFINITY)),
       "Seconds after which a solve gives up, its setup included"},
      {"patience", control.patience, integers(0, std::numeric_limits<int>::max()),
       "Iterations for each tenfold gain; 0 sets no limit but those of auto"},
      {"graphs", control.graphs, booleans(), "Whether iterations may replay as CUDA graphs"},
  };
}

OptionList list_options(CGOptions& options) {
  return {{"cg.single_reduction", options.single_reduction, or_auto(booleans()),
           "One reduction an iteration, not three; auto is true on several ranks"}};
}

OptionList list_options(GMRESOptions& options) {
  return {{"gmres.restart", options.restart, integers(1, 1000), "Iterations between restarts of GMRES and FGMRES"}};
}

}  // namespace kola
