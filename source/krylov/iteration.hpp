#pragma once

#include <functional>
#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>
#include <memory>

#include "base/deadline.hpp"
#include "krylov/advice.hpp"
#include "krylov/method.hpp"

namespace kola::detail {

struct LaunchState;

template <class Scalar>
struct Workspace;

/// Runs a Method in cycles. Each solves for a correction from the recomputed residual, so the drift of a
/// recurrence, a breakdown and a restart are all one case, and only a recomputed residual gives a verdict.
template <class Scalar>
class Iteration {
 public:
  Iteration(std::string name, const Control& settings, MakeMethod<Scalar> make_method);
  ~Iteration();

  /// The same method and control, with work vectors of its own.
  std::shared_ptr<Iteration> clone() const { return std::make_shared<Iteration>(name_, control, make_method_); }

  Report solve(System<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
               ApproximateInverse<Scalar>& preconditioner);

  /// Returns the work vectors to the arena until the next solve.
  void release_workspace();

  Control control;
  bool detects_singularity = true;              ///< Whether a solve that stalls looks for a free motion.
  double largest_growth = 1 / epsilon<Scalar>;  ///< A residual that rises this far above its start ends the solve.
  AutomaticChoices automatic;

  /// If set, it is asked after each step, with the share of the wanted digits that the solve has gained. Once it says
  /// so, the solve ends as if its patience had run out, and without a diagnosis.
  std::function<bool(double progress)> is_too_slow;

  std::shared_ptr<const Vector<Scalar>> free_motion;  ///< Of the last solve, or null.

 private:
  void run(System<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
           ApproximateInverse<Scalar>& preconditioner, Reduction<Scalar>* reduction, const Deadline& deadline,
           Report& report);

  std::string name_;
  MakeMethod<Scalar> make_method_;
  std::unique_ptr<LaunchState> launch_state_;
  std::unique_ptr<Workspace<Scalar>> workspace_;
};

/// The Iteration of `Recurrences`, which is constructed from a Partition and the `arguments`.
template <class Scalar, class Recurrences, class... Arguments>
std::shared_ptr<Iteration<Scalar>> make_iteration(const char* name, const Control& control, Arguments... arguments) {
  return std::make_shared<Iteration<Scalar>>(name, control, [=](const Partition& partition) {
    return std::make_unique<Recurrences>(partition, arguments...);
  });
}

}  // namespace kola::detail
