#pragma once

#include <functional>
#include <optional>

namespace kola {

/// The norm that `rtol` is a fraction of.
enum class Reference { rhs, initial_residual };

/// When a solve ends, and what it tells on the way.
struct Control {
  /// A solve has converged when the recomputed ‖b − Ax‖ is at most max(rtol × reference, atol), by the rule in
  /// doc/verdicts.md. Unset, rtol is 1e-8, or 1e-5 for `float`, and up to 100 times that where rounding allows no less.
  std::optional<double> rtol;
  double atol = 0;
  Reference reference = Reference::rhs;
  int max_iterations = 10000;

  /// A solve ends as `stagnated` once this many iterations have not lowered the residual tenfold. Zero sets no
  /// limit, but a Solver then keeps those of its automatic choice and of the direct solve.
  int patience = 0;

  /// Whether iterations may replay as CUDA graphs. The results are the same to the bit.
  bool graphs = true;

  /// Whether to fill Report::history.
  bool history = false;

  /// Called after each iteration, with the method's own estimate of the relative residual. If it
  /// throws, the solve ends there and the solver stays usable. Every rank must throw, or none.
  std::function<void(int iteration, double relative_residual)> callback;

  /// Seconds after which a solve ends as `iteration_limit`, with its best x. A Solver counts in the setup that the
  /// solve is the first to use. Where the limit cuts in depends on the clock, so such a solve is not repeatable.
  std::optional<double> time_limit;

  /// Asked on the calling thread wherever the time limit is checked, so in a Solver's setup too. A yes counts as the
  /// end of the time, and it must then keep saying so until the call returns. Set it on every rank, or on none.
  std::function<bool()> should_stop;
};

struct CGOptions {
  /// Whether an iteration takes all its inner products in one reduction, not three, for the price of two more
  /// passes over a vector. Unset, it does on several ranks.
  std::optional<bool> single_reduction;
};

struct GMRESOptions {
  /// The number of iterations between restarts, and of basis vectors.
  int restart = 30;
};

}  // namespace kola
