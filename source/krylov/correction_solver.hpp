#pragma once

#include "krylov/diagnosis.hpp"
#include "krylov/inner_iteration.hpp"
#include "operator/accurate_residual.hpp"

namespace kola::detail {

struct Termination {
  Status status;
  Cause cause;
};

/// Solves the correction equation A e = r for the residual in the workspace. It counts the iterations, and stops them
/// at the limits of the Control, on divergence, or once a null vector is found.
template <class Scalar>
class CorrectionSolver {
 public:
  CorrectionSolver(const Iteration<Scalar>& method, const Control& control, InnerIteration<Scalar>& inner,
                   Workspace<Scalar>& workspace, System<Scalar>& matrix, const ConvergenceTest<Scalar>& test,
                   Diagnosis<Scalar>& diagnosis, Report& report, const Deadline& deadline)
      : method_(method),
        control_(control),
        inner_(inner),
        workspace_(workspace),
        matrix_(matrix),
        test_(test),
        diagnosis_(diagnosis),
        report_(report),
        deadline_(deadline),
        detector_(control.patience, matrix.range().size(), spread_of(row_kinds_of(matrix).census.free_diagonal),
                  expects_fast_convergence(report)),
        is_out_of_time_(deadline.has_passed(matrix.ranks())) {}

  /// Leaves the correction in the workspace, times the scale of the inner iteration.
  std::optional<Termination> solve(const Measurement& start) {
    const double norm = start.norm_to_correct;
    const bool is_first = report_.iterations == 0;
    const bool has_drifted = !is_first && inner_.last().outcome == Outcome::reached_target;
    if (is_first || has_drifted || start.is_at_floor) detector_.restart(report_.iterations, norm);
    is_complete_ = false;
    target_ = start.target;
    if (test_.needs_complete_correction(start)) return refine(norm, start.target);
    // After the recurrence has drifted from the true residual, the next cycle aims lower. No recurrence is trusted for
    // a reduction beyond ε, and a residual that is only rounding needs just a few digits (four, an empirical choice).
    const double smallest_reduction = start.is_at_floor ? 1e-4 : epsilon<Scalar>;
    return run_cycle(norm, larger((has_drifted ? 0.5 : 1) * start.target, smallest_reduction * norm));
  }

  /// Whether the recomputed residual of the last correction equation reached its target.
  bool is_complete() const { return is_complete_; }

  const StagnationDetector& detector() const { return detector_; }
  bool is_out_of_time() const { return is_out_of_time_; }
  bool has_given_up() const { return has_given_up_; }

  /// CG minimises the energy of the error, and its residual may grow by the root of the condition number on the way.
  /// So it is allowed more, enough for a condition number of 1e12.
  bool has_diverged(double norm) const {
    return detector_.has_grown(norm) && (report_.solver != "cg" || norm > 1e6 * detector_.start());
  }

 private:
  static bool expects_fast_convergence(const Report& report) {
    return report.solver != "cg" && (report.preconditioner == "amg" || report.preconditioner == "lu");
  }

  static double spread_of(const Extremes& sizes) {
    return sizes.least > 0 ? smaller(sizes.most / sizes.least, 1 / epsilon<Scalar>) : 1;
  }

  int iterations_left() const {
    return is_out_of_time_ ? 0 : smaller(control_.max_iterations, detector_.deadline()) - report_.iterations;
  }

  std::optional<Termination> run_cycle(double norm, double target) {
    inner_.start(norm, target, method_.largest_growth * detector_.start());
    const auto more = [&] { return detector_.symptom() == Symptom::none ? iterations_left() : 0; };
    for (;; detector_.dismiss_symptom()) {
      inner_.run(more, [&](double estimate) { count_step(estimate); });
      if (!inner_.can_continue() || iterations_left() <= 0) return std::nullopt;
      if (detector_.symptom() == Symptom::divergence && has_diverged(detector_.last()))
        return Termination{Status::breakdown, Cause::diverged};
      diagnosis_.inspect_within_cycle(workspace_.correction, 1 / inner_.scale(), detector_.last(), detector_.symptom());
      if (diagnosis_.has_null_vector()) return Termination{Status::stagnated, Cause::slow};
    }
  }

  /// Solves A e = r to the target by iterative refinement on e. x is left alone, since rounding it would make a new
  /// residual of the same size each time. A cycle must halve the residual, unless it only ran to its restart length.
  std::optional<Termination> refine(double norm, double target) {
    const VectorKernels<Scalar> kernels(matrix_.range());
    auto rhs = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    auto sum = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    kernels.copy(rhs.data(), workspace_.residual.data());
    kernels.fill(sum.data(), 0);
    std::optional<Termination> termination;
    for (bool is_improving = true; is_improving && !is_complete_ && !termination && iterations_left() > 0;) {
      termination = run_cycle(norm, larger(target / 2, std::sqrt(epsilon<Scalar>) * norm));
      kernels.combine(sum.data(), 1, sum.data(), 1 / inner_.scale(), workspace_.correction.data());
      accurate_residual<Scalar>(matrix_, workspace_.residual, test_.floors(), &rhs, sum);
      const double before = std::exchange(norm, kernels.norm(workspace_.residual.data()));
      is_complete_ = norm <= larger(target, VectorKernels<double>(matrix_.range()).norm(test_.floors()));
      is_improving = norm < before * (inner_.last().outcome == Outcome::running ? 0.999 : 0.5);
    }
    kernels.scale(workspace_.correction.data(), inner_.scale(), sum.data());
    return termination;
  }

  void count_step(double norm) {
    const double relative_residual = test_.relative(norm);
    detector_.record(++report_.iterations, norm);
    has_given_up_ = has_given_up_ || (method_.is_too_slow && method_.is_too_slow(detector_.progress_to(target_)));
    if (has_given_up_) detector_.expire();
    if (control_.history) report_.history.push_back(relative_residual);
    if (control_.callback) control_.callback(report_.iterations, relative_residual);
    is_out_of_time_ = deadline_.has_passed(matrix_.ranks());
  }

  const Iteration<Scalar>& method_;
  const Control& control_;
  InnerIteration<Scalar>& inner_;
  Workspace<Scalar>& workspace_;
  System<Scalar>& matrix_;
  const ConvergenceTest<Scalar>& test_;
  Diagnosis<Scalar>& diagnosis_;
  Report& report_;
  const Deadline& deadline_;
  StagnationDetector detector_;
  bool is_out_of_time_;
  double target_ = 0;
  bool is_complete_ = false;
  bool has_given_up_ = false;
};

}  // namespace kola::detail
