// The cycles of one solve.
#pragma once

#include "krylov/corrector.hpp"

namespace kola::detail {

template <class Scalar>
class Run {
 public:
  Run(const Iteration<Scalar>& method, Steps<Scalar>& steps, Workspace<Scalar>& workspace, Action<Scalar>& matrix,
      Action<Scalar>& preconditioner, ConvergenceTest<Scalar>& test, Vector<Scalar>& x, Report& report,
      const Deadline& deadline)
      : control_(method.control),
        steps_(steps),
        workspace_(workspace),
        kernels_(matrix.range()),
        test_(test),
        report_(report),
        iterates_(x),
        diagnosis_(method, matrix, preconditioner, test, iterates_, report, deadline),
        corrector_(control_, steps, workspace, matrix, test, diagnosis_, report, deadline) {}

  /// Fills in the report's verdict and residuals, and returns what is known of x.
  Measurement solve() {
    Measurement& residual = iterates_.residual;
    residual = test_.measure_guess(iterates_.x, workspace_.residual, workspace_.correction);
    report_.initial_relative_residual = test_.relative(residual.norm);
    if (control_.history) report_.history.push_back(report_.initial_relative_residual);
    std::optional<Ending> ending;
    if (!residual.finite) ending = Ending{Status::not_finite, Cause::unknown};
    while (!ending && !test_.accepts(residual)) ending = run_cycle();

    if (test_.accepts(residual)) ending = Ending{Status::converged, Cause::none};
    report_.status = ending->status;
    report_.cause = ending->cause;
    report_.residual = residual.whole;
    report_.relative_residual = test_.relative(residual.norm);
    if (control_.history) report_.history.back() = report_.relative_residual;
    return residual;
  }

  const Diagnosis<Scalar>& diagnosis() const { return diagnosis_; }

 private:
  /// Cycles that may end early without halving the residual before a solve gives up.
  static constexpr int most_strikes = 3;

  /// Moves x on, and says why no further cycle should follow, if there is a reason.
  std::optional<Ending> run_cycle() {
    const Measurement before = iterates_.residual;
    if (report_.iterations == control_.max_iterations)
      return Ending{Status::iteration_limit,
                    corrector_.has_diverged(before.to_correct) ? Cause::diverged : Cause::slow};
    if (corrector_.is_out_of_time()) return give_up(Ending{Status::iteration_limit, Cause::time_limit});
    if (before.to_correct == 0) return give_up(Ending{Status::stagnated, Cause::rounding});

    const bool refines = (report_.iterations > 0 || before.is_at_floor) && !before.hides_rounding;
    std::optional<Ending> ending = corrector_.correct(before);
    Vector<Scalar>& candidate = workspace_.correction;
    const double change = refines ? kernels_.norm(candidate.data()) / steps_.scale() : HUGE_VAL;
    kernels_.combine(candidate.data(), 1, iterates_.x.data(), 1 / steps_.scale(), candidate.data());
    Measurement after = test_.measure(candidate, workspace_.residual);
    after.is_settled = test_.is_settled(after, change, corrector_.is_complete());
    iterates_.residual.is_settled = test_.is_settled(before, change, corrector_.is_complete());
    if (test_.accepts(iterates_.residual) && !test_.accepts(after)) return std::nullopt;

    if (!ending && !test_.accepts(after)) ending = judge_cycle(before, after);
    if (after.finite && (ending || test_.dwarfs_load(after)))
      diagnosis_.look_at(candidate, after, after.is_at_floor && test_.needs_the_floor(after));
    if (after.finite && !ending && !diagnosis_.has_finding()) {
      iterates_.move_to(candidate, after, test_.accepts(after) || report_.iterations == control_.max_iterations);
      return std::nullopt;
    }
    iterates_.offer(candidate, after);
    return give_up(ending);
  }

  std::optional<Ending> judge_cycle(const Measurement& before, const Measurement& after) {
    const Sample end = steps_.last();
    const ResidualWatch& watch = corrector_.watch();
    if (end.outcome == Outcome::not_finite || !after.finite)
      return Ending{Status::not_finite, watch.has_grown(watch.last()) ? Cause::diverged : Cause::unknown};
    if (end.outcome == Outcome::indefinite) return Ending{Status::indefinite, Cause::unknown};
    if (end.outcome == Outcome::diverged) return Ending{Status::breakdown, Cause::diverged};
    if (end.outcome == Outcome::running && corrector_.is_out_of_time())
      return Ending{Status::iteration_limit, Cause::time_limit};
    if (end.outcome == Outcome::least_squares || end.steps == 0) return Ending{Status::breakdown, Cause::unknown};
    // A recurrence that has lost touch with its iterate must not cost the better one.
    const bool is_astray = after.excess > 1000 * larger(before.norm, end.norm);
    if (end.outcome == Outcome::running && is_astray) return Ending{Status::breakdown, Cause::diverged};
    if (end.outcome == Outcome::running && report_.iterations == control_.max_iterations) return std::nullopt;
    report_.ran_out_of_patience = end.outcome != Outcome::reached && report_.iterations >= watch.deadline();
    const Ending stagnation{Status::stagnated, Cause::slow};
    if (report_.ran_out_of_patience) return stagnation;

    // A cycle that ran its full length would only repeat itself, and so would one at a floor that is too high.
    const bool is_futile = after.is_at_floor ? !test_.accepts_once_settled(after) : end.outcome == Outcome::running;
    if (is_futile && !after.is_better_than(before, 1 - 1e-9)) return stagnation;
    if (end.outcome == Outcome::running && !after.is_at_floor) return std::nullopt;
    strikes_ = after.is_better_than(iterates_.best_residual(), 0.5) ? 0 : strikes_ + 1;
    if (strikes_ < most_strikes) return std::nullopt;
    return end.outcome == Outcome::breakdown ? Ending{Status::breakdown, Cause::unknown} : stagnation;
  }

  /// Returns to the best iterate, and finds the cause behind the `ending`. Without one, the solve may still go on.
  std::optional<Ending> give_up(std::optional<Ending> ending) {
    iterates_.return_to_best();
    const bool has_stalled = ending && ending->status != Status::iteration_limit;
    // A method that was still gaining when its patience ran out has met no obstacle.
    if (has_stalled && !diagnosis_.has_finding() && !iterates_.residual.is_at_floor &&
        !(report_.ran_out_of_patience && corrector_.watch().is_falling())) {
      iterates_.residual = test_.measure(iterates_.x, workspace_.residual);
      diagnosis_.search_from(workspace_.residual);
    }
    if (diagnosis_.has_finding()) {
      if (!diagnosis_.conclude(workspace_.residual)) return std::nullopt;
      const bool broke_down = ending && ending->status == Status::breakdown;
      report_.ran_out_of_patience = false;
      return Ending{broke_down ? Status::breakdown : Status::stagnated, Cause::singular};
    }
    if (!has_stalled || !iterates_.residual.is_at_floor) return ending;
    report_.ran_out_of_patience = false;
    return Ending{Status::stagnated, Cause::rounding};
  }

  const Control control_;  // a copy, as a callback may change the solver's
  Steps<Scalar>& steps_;
  Workspace<Scalar>& workspace_;
  VectorKernels<Scalar> kernels_;
  ConvergenceTest<Scalar>& test_;
  Report& report_;
  Iterates<Scalar> iterates_;
  Diagnosis<Scalar> diagnosis_;
  Corrector<Scalar> corrector_;
  int strikes_ = 0;
};

}  // namespace kola::detail
