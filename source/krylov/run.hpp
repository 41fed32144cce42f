// The cycles of one solve.
#pragma once

#include <optional>

#include "krylov/iteration.hpp"
#include "krylov/judge.hpp"
#include "krylov/pace.hpp"

namespace kola::detail {

/// What launches and watches the steps. It is small, but not from the arena, and so outlasts a Workspace.
template <class Scalar>
struct Iteration<Scalar>::Driver {
  explicit Driver(const Context& owner) : context(owner), monitor(owner) {}

  Context context;
  Monitor monitor;
  Replay replay;
};

template <class Scalar>
struct Iteration<Scalar>::Workspace {
  /// Steps run on the whole, or on the smaller system of a Reduction.
  Workspace(const Partition& whole, const Partition& of_steps, const MakeMethod& make_method)
      : residual(whole), correction(whole), method(make_method(of_steps)) {
    if (of_steps == whole) return;
    reduced_residual.emplace(of_steps);
    reduced_correction.emplace(of_steps);
  }

  bool suits(const Partition& whole, const Partition& of_steps) const {
    return residual.partition() == whole && residual.context() == whole.context() &&
           (reduced_residual ? *reduced_residual : residual).partition() == of_steps;
  }

  WorkVector<Scalar> residual;
  WorkVector<Scalar> correction;  ///< Between cycles, the candidate for x.
  std::optional<WorkVector<Scalar>> reduced_residual, reduced_correction;
  std::unique_ptr<Method<Scalar>> method;
};

/// One solve.
template <class Scalar>
class Iteration<Scalar>::Run {
 public:
  Run(Workspace& workspace, Driver& driver, Action<Scalar>& matrix, Action<Scalar>& preconditioner,
      Reduction<Scalar>* reduction, Judge<Scalar>& judge, const Control& control, Report& report)
      : workspace_(workspace),
        monitor_(driver.monitor),
        matrix_(matrix),
        reduction_(reduction),
        cycle_{reduction != nullptr ? reduction->matrix() : matrix,
               reduction != nullptr ? reduction->preconditioner() : preconditioner,
               reduction != nullptr ? *workspace.reduced_residual : workspace.residual,
               reduction != nullptr ? *workspace.reduced_correction : workspace.correction,
               driver.monitor.progress(),
               driver.replay},
        kernels_(matrix.range()),
        judge_(judge),
        control_(control),
        report_(report),
        pace_(control.patience),
        runs_ahead_(on_gpu && matrix.ranks().size() == 1 && matrix.can_replay() && preconditioner.can_replay()) {
    driver.replay.reset(runs_ahead_ && control.graphs);
  }

  void solve(Vector<Scalar>& x) {
    Vector<Scalar>& candidate = workspace_.correction;
    Measurement current = measure_guess(x);
    std::optional<Status> failure;
    if (!current.finite) failure = Status::not_finite;
    while (!failure && !judge_.accepts(current) && report_.iterations < control_.max_iterations) {
      if (current.workable == 0) {
        failure = Status::stagnated;
        break;
      }
      lowest_start_ = smaller(lowest_start_, current.workable);
      if (last_outcome_ == Outcome::reached) judge_.become_careful();
      const double scale = normalizer(current.workable);
      const Sample end = run_cycle(current.workable, scale);
      last_outcome_ = end.outcome;
      kernels_.combine(candidate.data(), 1, x.data(), 1 / scale, candidate.data());
      remove_nullspace(candidate);
      const Measurement next = judge_.measure(candidate, workspace_.residual);
      failure = diagnose(end, scale, current, next);
      if (next.finite && (!failure || next.workable < current.workable || judge_.accepts(next))) {
        if (next.workable > current.workable && end.outcome == Outcome::breakdown) keep_if_best(x, current);
        kernels_.copy(x.data(), candidate.data());
        current = next;
      }
    }
    if (failure && !judge_.accepts(current) && fallback_ && fallback_residual_.workable < current.workable) {
      kernels_.copy(x.data(), fallback_->data());
      current = fallback_residual_;
    }

    report_.status = judge_.accepts(current) ? Status::converged : failure.value_or(Status::iteration_limit);
    report_.residual = current.whole;
    report_.relative_residual = judge_.relative(current);
    if (control_.history) report_.history.back() = report_.relative_residual;
  }

 private:
  /// Also takes the null space out of `x` and solves its penalty rows, if it stays finite.
  Measurement measure_guess(Vector<Scalar>& x) {
    Vector<Scalar>& candidate = workspace_.correction;
    kernels_.copy(candidate.data(), x.data());
    remove_nullspace(candidate);
    const Measurement first = judge_.measure_first(candidate, workspace_.residual);
    if (!first.finite) kernels_.require_finite(x.data(), "the initial guess");
    if (first.finite && (matrix_.nullspace() || matrix_.penalty_rows())) kernels_.copy(x.data(), candidate.data());
    report_.initial_relative_residual = judge_.relative(first);
    if (control_.history) report_.history.push_back(report_.initial_relative_residual);
    pace_.record(0, first.workable);
    return first;
  }

  /// A restart from a worse iterate may come to nothing, and then this one is the answer.
  void keep_if_best(const Vector<Scalar>& x, const Measurement& residual) {
    if (fallback_ && fallback_residual_.workable <= residual.workable) return;
    if (!fallback_) fallback_.emplace(WorkVector<Scalar>::on_all_ranks(matrix_.range()));
    kernels_.copy(fallback_->data(), x.data());
    fallback_residual_ = residual;
  }

  void remove_nullspace(Vector<Scalar>& x) const {
    if (matrix_.nullspace()) matrix_.nullspace().right->remove_from(x.data());
  }

  /// Finds a correction for the residual, whose norm is given, once both are multiplied by `scale`.
  Sample run_cycle(double norm, double scale) {
    // A cycle that makes up for the drift of the last aims lower. No recurrence is believed below rounding.
    const double aim = last_outcome_ == Outcome::reached ? 0.5 : 1;
    const double target = scale * larger(aim * judge_.target(), epsilon<Scalar> * norm);
    monitor_.start(target, scale * lowest_start_ / epsilon<Scalar>);
    Scalar* r = workspace_.residual.data();
    kernels_.scale(r, scale, r);
    const VectorKernels<Scalar> of_steps(cycle_.matrix.range());
    of_steps.fill(cycle_.correction.data(), 0);
    if (reduction_ == nullptr) return run_steps(scale * norm, scale);

    reduction_->restrict_load(cycle_.residual.data(), r);
    const double left = of_steps.norm(cycle_.residual.data());
    Sample end{Outcome::reached, 1, left};
    if (left <= target) {
      count_step(left / scale);  // the elimination alone suffices, and counts as the one step
    } else {
      end = run_steps(left, scale);
    }
    reduction_->extend_answer(workspace_.correction.data(), cycle_.correction.data(), r);
    return end;
  }

  /// Until the device halts them, or their number is up.
  Sample run_steps(double norm, double scale) {
    Method<Scalar>& method = *workspace_.method;
    method.start(cycle_, norm);

    const int done = report_.iterations;
    const auto limit = [&] {
      return std::min({method.longest_cycle(), control_.max_iterations - done, pace_.deadline() - done});
    };
    Sample last;
    for (int launched = 0; last.outcome == Outcome::running && last.steps < limit();) {
      // Keeping one step queued beyond the awaited one means that the device never idles.
      for (; launched < limit() && launched <= last.steps + (runs_ahead_ ? 1 : 0); ++launched) {
        const HaltScope halt(cycle_.matrix.context(), &cycle_.progress->halt);
        method.step(cycle_, launched);
        monitor_.mark(launched);
      }
      const Sample sample = monitor_.await(last.steps);
      if (sample.steps > last.steps) count_step(sample.norm / scale);
      last = sample;
    }
    method.finish(cycle_, last.steps);
    return last;
  }

  void count_step(double norm) {
    const double relative_residual = judge_.relative(norm);
    pace_.record(++report_.iterations, norm);
    if (control_.history) report_.history.push_back(relative_residual);
    if (control_.callback) control_.callback(report_.iterations, relative_residual);
  }

  /// Why no further cycle should follow one that ran at `scale` and led from `before` to `after`, if there is a reason.
  std::optional<Status> diagnose(const Sample& end, double scale, const Measurement& before, const Measurement& after) {
    if (end.outcome == Outcome::not_finite || !after.finite) return Status::not_finite;
    if (end.outcome == Outcome::indefinite) return Status::indefinite;
    if (end.outcome == Outcome::diverged || end.steps == 0) return Status::breakdown;
    // A recurrence that has lost touch with its iterate must not cost the better one.
    const bool is_astray = after.workable > 1000 * larger(before.workable, end.norm / scale);
    if (end.outcome == Outcome::running && is_astray) return Status::breakdown;
    if (end.outcome == Outcome::running && report_.iterations == control_.max_iterations) return std::nullopt;
    report_.ran_out_of_patience = report_.iterations == pace_.deadline() && !judge_.accepts(after);
    if (report_.ran_out_of_patience) return Status::stagnated;

    // A restart can mend a breakdown even from a worse iterate. Otherwise it would only repeat itself.
    const bool broke_down = end.outcome == Outcome::breakdown;
    if (!broke_down && after.workable >= before.workable * (1 - 1e-9)) return Status::stagnated;
    if (end.outcome == Outcome::running) return std::nullopt;
    strikes_ = after.workable <= lowest_start_ / 2 ? 0 : strikes_ + 1;
    if (strikes_ < most_strikes) return std::nullopt;
    return broke_down ? Status::breakdown : Status::stagnated;
  }

  /// Cycles that may end early without halving the residual before a solve gives up.
  static constexpr int most_strikes = 3;

  Workspace& workspace_;
  Monitor& monitor_;
  Action<Scalar>& matrix_;
  Reduction<Scalar>* reduction_;
  Cycle<Scalar> cycle_;
  VectorKernels<Scalar> kernels_;
  Judge<Scalar>& judge_;
  const Control& control_;
  Report& report_;
  Pace pace_;
  bool runs_ahead_;
  Outcome last_outcome_ = Outcome::running;
  double lowest_start_ = DBL_MAX;  ///< The lowest residual that a cycle has started from.
  int strikes_ = 0;
  std::optional<WorkVector<Scalar>> fallback_;  ///< The best iterate that a restart has left for a worse one.
  Measurement fallback_residual_;
};

}  // namespace kola::detail
