// The outer loop of a solve, which is iterative refinement with a Krylov method as the inner solver:
//
//   repeat:  r = b − Ax;  stop if the ConvergenceTest accepts it;  solve A e = r approximately;  x += e.
//
// One pass is a cycle. The constants here are empirical.
#pragma once

#include "krylov/correction_solver.hpp"

namespace kola::detail {

template <class Scalar>
class RestartLoop {
 public:
  RestartLoop(const Iteration<Scalar>& method, InnerIteration<Scalar>& inner, Workspace<Scalar>& workspace,
              System<Scalar>& matrix, ApproximateInverse<Scalar>& preconditioner, ConvergenceTest<Scalar>& test,
              Vector<Scalar>& x, Report& report, const Deadline& deadline)
      : control_(method.control),
        has_exact_factors_(method.automatic.is_direct),
        inner_(inner),
        workspace_(workspace),
        kernels_(matrix.range()),
        test_(test),
        report_(report),
        iterates_(x),
        diagnosis_(method, matrix, preconditioner, test, iterates_, report, deadline),
        correction_solver_(method, control_, inner, workspace, matrix, test, diagnosis_, report, deadline) {}

  /// Fills in the report's verdict and residuals, and returns what is known of x.
  Measurement solve() {
    Measurement& residual = iterates_.residual;
    residual = test_.measure_guess(iterates_.x, workspace_.residual, workspace_.correction);
    report_.initial_relative_residual = test_.relative(residual.norm);
    if (control_.history) report_.history.push_back(report_.initial_relative_residual);
    std::optional<Termination> termination;
    if (!residual.finite) termination = Termination{Status::not_finite, Cause::unknown};
    while (!termination && !test_.accepts(residual)) termination = run_cycle();

    if (test_.accepts(residual)) termination = Termination{Status::converged, Cause::none};
    report_.status = termination->status;
    report_.cause = termination->cause;
    report_.residual = residual.full_norm;
    report_.relative_residual = test_.relative(residual.norm);
    if (control_.history) report_.history.back() = report_.relative_residual;
    return residual;
  }

  const Diagnosis<Scalar>& diagnosis() const { return diagnosis_; }

 private:
  /// A solve gives up after this many cycles in a row that end early and do not halve the residual.
  static constexpr int most_failed_cycles = 3;

  /// A true residual this many times the method's estimate, and the cycle's start, shows an unstable recurrence.
  static constexpr double largest_residual_gap = 1000;

  /// A cycle that does not lower the residual by this factor has made no progress.
  static constexpr double least_progress = 1 - 1e-9;

  /// Updates x. Returns a value if the solve should end.
  std::optional<Termination> run_cycle() {
    const Measurement before = iterates_.residual;
    if (report_.iterations == control_.max_iterations)
      return Termination{Status::iteration_limit,
                         correction_solver_.has_diverged(before.norm_to_correct) ? Cause::diverged : Cause::slow};
    if (correction_solver_.is_out_of_time())
      return diagnose_failure(Termination{Status::iteration_limit, Cause::time_limit});
    if (before.norm_to_correct == 0) return diagnose_failure(Termination{Status::stagnated, Cause::rounding});

    const bool is_refinement = (report_.iterations > 0 || before.is_at_floor) && !before.omits_rows_at_floor;
    std::optional<Termination> termination = correction_solver_.solve(before);
    Vector<Scalar>& candidate = workspace_.correction;
    const double change = is_refinement ? kernels_.norm(candidate.data()) / inner_.scale() : HUGE_VAL;
    kernels_.combine(candidate.data(), 1, iterates_.x.data(), 1 / inner_.scale(), candidate.data());
    Measurement after = test_.measure(candidate, workspace_.residual);
    after.passed_refinement = test_.passes_refinement(after, change, correction_solver_.is_complete());
    iterates_.residual.passed_refinement = test_.passes_refinement(before, change, correction_solver_.is_complete());
    if (test_.accepts(iterates_.residual) && !test_.accepts(after)) return std::nullopt;

    if (!termination && !test_.accepts(after)) termination = check_termination(before, after);
    if (after.finite && (termination || test_.may_be_null_vector(after)))
      diagnosis_.inspect_after_cycle(candidate, after, after.is_at_floor && test_.misses_normwise_test(after));
    if (after.finite && !termination && !diagnosis_.has_null_vector()) {
      iterates_.set_current(candidate, after, test_.accepts(after) || report_.iterations == control_.max_iterations);
      return std::nullopt;
    }
    iterates_.keep_if_best(candidate, after);
    return diagnose_failure(termination);
  }

  std::optional<Termination> check_termination(const Measurement& before, const Measurement& after) {
    const StepResult end = inner_.last();
    const StagnationDetector& detector = correction_solver_.detector();
    if (end.outcome == Outcome::not_finite || !after.finite)
      return Termination{Status::not_finite, detector.has_grown(detector.last()) ? Cause::diverged : Cause::unknown};
    if (end.outcome == Outcome::indefinite) return Termination{Status::indefinite, Cause::unknown};
    if (end.outcome == Outcome::diverged) return Termination{Status::breakdown, Cause::diverged};
    if (end.outcome == Outcome::running && correction_solver_.is_out_of_time())
      return Termination{Status::iteration_limit, Cause::time_limit};
    if (end.outcome == Outcome::least_squares || end.steps == 0) return Termination{Status::breakdown, Cause::unknown};
    const bool is_unstable = after.excess > largest_residual_gap * larger(before.norm, end.norm);
    if (end.outcome == Outcome::running && is_unstable) return Termination{Status::breakdown, Cause::diverged};
    if (end.outcome == Outcome::running && report_.iterations == control_.max_iterations) return std::nullopt;
    report_.ran_out_of_patience = end.outcome != Outcome::reached_target && report_.iterations >= detector.deadline();
    const Termination stagnation{Status::stagnated, Cause::slow};
    if (report_.ran_out_of_patience) return stagnation;

    // A cycle that ran its full length would only repeat itself, and so would one at a floor that is too high.
    const bool would_repeat =
        after.is_at_floor ? !test_.accepts_after_refinement(after) : end.outcome == Outcome::running;
    if (would_repeat && !after.is_better_than(before, least_progress)) return stagnation;
    if (end.outcome == Outcome::running && !after.is_at_floor) return std::nullopt;
    failed_cycles_ = after.is_better_than(iterates_.best_residual(), 0.5) ? 0 : failed_cycles_ + 1;
    if (failed_cycles_ < most_failed_cycles) return std::nullopt;
    return end.outcome == Outcome::breakdown ? Termination{Status::breakdown, Cause::unknown} : stagnation;
  }

  /// Restores the best iterate, and finds the cause of the failure. Returns nothing if the matrix proves singular but
  /// the system consistent, so that the solve can go on.
  std::optional<Termination> diagnose_failure(std::optional<Termination> termination) {
    iterates_.restore_best();
    const bool has_stalled =
        termination && termination->status != Status::iteration_limit && !correction_solver_.has_given_up();
    // A residual that was still falling when Control::patience ran out is no sign of a singular matrix.
    if (has_stalled && !diagnosis_.has_null_vector() && !iterates_.residual.is_at_floor &&
        !(report_.ran_out_of_patience && correction_solver_.detector().is_falling())) {
      iterates_.residual = test_.measure(iterates_.x, workspace_.residual);
      diagnosis_.search_from(workspace_.residual);
    }
    if (diagnosis_.has_null_vector()) {
      if (!diagnosis_.conclude(workspace_.residual)) return std::nullopt;
      const bool broke_down = termination && termination->status == Status::breakdown;
      report_.ran_out_of_patience = false;
      return Termination{broke_down ? Status::breakdown : Status::stagnated, Cause::singular};
    }
    // Exact factors leave nothing else to blame, even if the softest rows are still above their floors.
    const Measurement& best = iterates_.residual;
    const bool is_rounding = best.is_at_floor || (has_exact_factors_ && !test_.misses_normwise_test(best));
    if (!has_stalled || !is_rounding) return termination;
    report_.ran_out_of_patience = false;
    return Termination{Status::stagnated, Cause::rounding};
  }

  const Control control_;  // a copy, as a callback may change the solver's
  const bool has_exact_factors_;
  InnerIteration<Scalar>& inner_;
  Workspace<Scalar>& workspace_;
  VectorKernels<Scalar> kernels_;
  ConvergenceTest<Scalar>& test_;
  Report& report_;
  Iterates<Scalar> iterates_;
  Diagnosis<Scalar> diagnosis_;
  CorrectionSolver<Scalar> correction_solver_;
  int failed_cycles_ = 0;
};

}  // namespace kola::detail
