// One solve of an AutomaticSolver, through as many attempts as it takes.
#pragma once

#include "solver/automatic_solver.hpp"

namespace kola::detail {

template <class Scalar>
class AutomaticSolver<Scalar>::Run {
 public:
  Run(AutomaticSolver& solver, Vector<Scalar>& x, const Vector<Scalar>& b, bool may_be_interrupted,
      const Deadline& deadline, Report so_far = {})
      : solver_(solver),
        x_(x),
        b_(b),
        deadline_(deadline),
        must_restart_(solver.options.control.reference == Reference::initial_residual),
        report_(std::move(so_far)) {
    if (must_restart_ || may_be_interrupted) guess_.emplace(WorkVector<Scalar>::on_all_ranks(x.partition())) = x;
  }

  /// Gives the first attempt so many iterations, or with no allowance leaves all to finish().
  bool is_over_within(std::optional<int> allowance) {
    if (!allowance) return true;
    static_cast<void>(run(0, *allowance));
    return is_over();
  }

  Report finish() {
    for (std::size_t index = 0; !is_over() && !solver_.attempts_.empty(); ++index) {
      const Report latest = run(index, INT32_MAX);
      if (is_over()) break;
      if (follow_up(index, latest)) continue;
      if (report_.cause == Cause::rounding || !deadline_.has_passed(solver_.ranks())) return std::move(report_);
      break;
    }
    if (!is_over()) end_in_setup();
    return std::move(report_);
  }

  double setup_seconds = 0;  ///< Of the setups that have interrupted it.

 private:
  bool has_begun() const { return !report_.solver.empty(); }

  bool is_over() const { return is_final(report_, solver_.options.control); }

  /// For at most so many iterations, beyond those that the solve has done.
  Control control_for(int most_iterations) const {
    Control control = control_for_rest(solver_.options.control, report_, deadline_);
    control.max_iterations = smaller(most_iterations, control.max_iterations);
    return control;
  }

  Report run(std::size_t index, int most_iterations) {
    // A tolerance that refers to the initial residual holds only if every attempt starts from the same guess.
    if (guess_ && has_begun() && (must_restart_ || report_.relative_residual > report_.initial_relative_residual))
      x_ = *guess_;
    std::shared_ptr<const Vector<Scalar>> motion;
    Report latest = solver_.attempts_.run(index, x_, b_, control_for(most_iterations), motion);
    if (!solver_.free_motion) solver_.free_motion = motion;
    append(report_, latest);
    if (index == 0 && is_over() && (latest.converged() || latest.cause == Cause::slow))
      solver_.policy_.note_progress(latest.iterations,
                                    decades_between(latest.initial_relative_residual, latest.relative_residual),
                                    solver_.is_stale());
    return latest;
  }

  bool follow_up(std::size_t index, const Report& latest) {
    const SetupDeadline scope(deadline_);
    const Stopwatch stopwatch;
    const bool goes_on = solver_.attempts_.follow_up(index, latest, report_);
    solver_.context().fence();
    const double seconds = stopwatch.seconds();
    setup_seconds += seconds;
    solver_.setup_seconds_ += seconds;
    return goes_on;
  }

  /// For when the time has run out in a setup. If no attempt has run, a solve with no time left measures the guess.
  void end_in_setup() {
    if (has_begun()) return mark_out_of_time(report_);
    Control control = control_for(INT32_MAX);
    control.time_limit = 0;
    report_ = SolverCG<Scalar>(control).solve(solver_.system(), x_, b_);
    report_.solver = report_.preconditioner = "none";
  }

  AutomaticSolver& solver_;
  Vector<Scalar>& x_;
  const Vector<Scalar>& b_;
  const Deadline& deadline_;
  bool must_restart_;
  std::optional<WorkVector<Scalar>> guess_;
  Report report_;
};

}  // namespace kola::detail
