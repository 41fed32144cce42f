#pragma once

#include "krylov/diagnosis.hpp"
#include "krylov/steps.hpp"
#include "operator/accurate_residual.hpp"

namespace kola::detail {

/// How a solve ends.
struct Ending {
  Status status;
  Cause cause;
};

/// Finds a correction for the residual in the workspace. It counts the steps, and stops them when the iterations, the
/// patience or the time run out, or when they diverge or show a free motion.
template <class Scalar>
class Corrector {
 public:
  Corrector(const Control& control, Steps<Scalar>& steps, Workspace<Scalar>& workspace, Action<Scalar>& matrix,
            const ConvergenceTest<Scalar>& test, Diagnosis<Scalar>& diagnosis, Report& report, const Deadline& deadline)
      : control_(control),
        steps_(steps),
        workspace_(workspace),
        matrix_(matrix),
        test_(test),
        diagnosis_(diagnosis),
        report_(report),
        deadline_(deadline),
        watch_(control.patience, matrix.range().size(), spread_of(row_kinds_of(matrix).census.free_diagonal),
               report.solver != "cg" && (report.preconditioner == "amg" || report.preconditioner == "lu")),
        is_out_of_time_(deadline.has_passed(matrix.ranks())) {}

  /// Leaves the correction in the workspace, times the scale of the steps.
  std::optional<Ending> correct(const Measurement& start) {
    const double norm = start.to_correct;
    const bool is_first = report_.iterations == 0;
    const bool has_drifted = !is_first && steps_.last().outcome == Outcome::reached;
    if (is_first || has_drifted || start.is_at_floor) watch_.restart(report_.iterations, norm);
    is_complete_ = false;
    if (test_.needs_complete_correction(start)) return refine(norm, start.target);
    // A cycle that makes up for the drift of the last aims lower. No recurrence is believed below rounding, and of
    // rounding itself a few digits are all that x could take up.
    const double least_gain = start.is_at_floor ? 1e-4 : epsilon<Scalar>;
    return run_cycle(norm, larger((has_drifted ? 0.5 : 1) * start.target, least_gain * norm));
  }

  /// Whether the last correction was shown to solve for all of its residual.
  bool is_complete() const { return is_complete_; }

  const ResidualWatch& watch() const { return watch_; }
  bool is_out_of_time() const { return is_out_of_time_; }

  /// CG minimises the energy of the error, and its residual may grow by the root of the condition number on the way.
  bool has_diverged(double norm) const {
    return watch_.has_grown(norm) && (report_.solver != "cg" || norm > 1e6 * watch_.start());
  }

 private:
  static double spread_of(const Extremes& sizes) {
    return sizes.least > 0 ? smaller(sizes.most / sizes.least, 1 / epsilon<Scalar>) : 1;
  }

  int iterations_left() const {
    return is_out_of_time_ ? 0 : smaller(control_.max_iterations, watch_.deadline()) - report_.iterations;
  }

  std::optional<Ending> run_cycle(double norm, double target) {
    steps_.start(norm, target, watch_.start() / epsilon<Scalar>);
    const auto more = [&] { return watch_.symptom() == Symptom::none ? iterations_left() : 0; };
    for (;; watch_.dismiss_symptom()) {
      steps_.run(more, [&](double estimate) { count_step(estimate); });
      if (!steps_.can_go_on() || iterations_left() <= 0) return std::nullopt;
      if (watch_.symptom() == Symptom::divergence && has_diverged(watch_.last()))
        return Ending{Status::breakdown, Cause::diverged};
      diagnosis_.look(workspace_.correction, 1 / steps_.scale(), watch_.last(), watch_.symptom());
      if (diagnosis_.has_finding()) return Ending{Status::stagnated, Cause::slow};
    }
  }

  /// Solves for the correction in as many cycles as that takes. They leave x alone, whose rounding would make the
  /// residual anew each time.
  std::optional<Ending> refine(double norm, double target) {
    const VectorKernels<Scalar> kernels(matrix_.range());
    auto load = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    auto sum = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    kernels.copy(load.data(), workspace_.residual.data());
    kernels.fill(sum.data(), 0);
    std::optional<Ending> ending;
    for (bool gains = true; gains && !is_complete_ && !ending && iterations_left() > 0;) {
      ending = run_cycle(norm, larger(target / 2, std::sqrt(epsilon<Scalar>) * norm));
      kernels.combine(sum.data(), 1, sum.data(), 1 / steps_.scale(), workspace_.correction.data());
      accurate_residual<Scalar>(matrix_, workspace_.residual, test_.floors(), &load, sum);
      const double before = std::exchange(norm, kernels.norm(workspace_.residual.data()));
      is_complete_ = norm <= larger(target, VectorKernels<double>(matrix_.range()).norm(test_.floors()));
      gains = norm < before * (steps_.last().outcome == Outcome::running ? 0.999 : 0.5);
    }
    kernels.scale(workspace_.correction.data(), steps_.scale(), sum.data());
    return ending;
  }

  void count_step(double norm) {
    const double relative_residual = test_.relative(norm);
    watch_.record(++report_.iterations, norm);
    if (control_.history) report_.history.push_back(relative_residual);
    if (control_.callback) control_.callback(report_.iterations, relative_residual);
    is_out_of_time_ = deadline_.has_passed(matrix_.ranks());
  }

  const Control& control_;
  Steps<Scalar>& steps_;
  Workspace<Scalar>& workspace_;
  Action<Scalar>& matrix_;
  const ConvergenceTest<Scalar>& test_;
  Diagnosis<Scalar>& diagnosis_;
  Report& report_;
  const Deadline& deadline_;
  ResidualWatch watch_;
  bool is_out_of_time_;
  bool is_complete_ = false;
};

}  // namespace kola::detail
