// What stands behind a Solver: its attempts, their upkeep, and the time that both may take.
#pragma once

#include "krylov/convergence_test.hpp"
#include "krylov/inverse.hpp"
#include "solver/attempts.hpp"
#include "solver/options.hpp"
#include "solver/reports.hpp"
#include "solver/upkeep.hpp"

namespace kola::detail {

template <class Scalar>
class AutomaticSolver final : public Inverse<Scalar> {
 public:
  AutomaticSolver(const SparseMatrix<Scalar>& A, const Options& settings)
      : Inverse<Scalar>(square_partition(A, "a solver")),
        options(checked(settings)),
        matrix(A),
        attempts_(matrix, options) {
    if (options.matrix_backend) matrix.get().set_backend(*options.matrix_backend);
    set_up_ahead(Upkeep::rebuild);
  }

  void refresh() override { set_up_ahead(Upkeep::refresh); }

  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) override { return solve(x, b, begin_call()); }

  /// Starts the clock of a call that solves once or more.
  Deadline begin_call() {
    free_motion.reset();
    const std::optional<double> limit = options.control.time_limit;
    const double spent = std::exchange(seconds_ahead_, 0);
    return limit ? Deadline(*limit - spent) : Deadline();
  }

  // Every solve starts with the first attempt, so only a change of values makes it depend on earlier solves.
  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b, const Deadline& deadline) {
    const bool was_stale = is_stale();
    if (!was_stale && attempts_.empty())
      throw UsageError("the last refresh of this solver failed. Refresh it again before use.");
    const bool is_adaptive = was_stale && !options.upkeep;
    Upkeep done = Upkeep::keep;
    if (was_stale) done = attempts_.is_outdated() ? Upkeep::rebuild : is_adaptive ? policy_.choose() : *options.upkeep;
    if (done != Upkeep::keep) done = set_up(done, deadline);

    const Stopwatch stopwatch;
    const double set_up_before = done != Upkeep::keep ? setup_seconds_ : 0;
    Run run(*this, x, b, is_adaptive, deadline);
    while (is_adaptive && !attempts_.empty() && !run.is_over_within(policy_.allowance(done, most_decades()))) {
      done = set_up(policy_.give_up(done), deadline);
      run.setup_seconds += setup_seconds_;
      setup_seconds_ = set_up_before + run.setup_seconds;
    }
    Report report = run.finish();
    if (report.converged() && attempts_.settle_on_direct()) tell_policy(Upkeep::rebuild);
    report.upkeep = done;
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds() - run.setup_seconds;
    return report;
  }

  const HierarchySummary* hierarchy() const { return attempts_.empty() ? nullptr : attempts_.first().hierarchy(); }

  Options options;
  BoundMatrix<Scalar> matrix;
  std::shared_ptr<const Vector<Scalar>> free_motion;  ///< The first that the last call found.

 private:
  /// One solve, through as many attempts as it takes.
  class Run {
   public:
    Run(AutomaticSolver& solver, Vector<Scalar>& x, const Vector<Scalar>& b, bool may_be_interrupted,
        const Deadline& deadline)
        : solver_(solver),
          x_(x),
          b_(b),
          deadline_(deadline),
          must_restart_(solver.options.control.reference == Reference::initial_residual) {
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

    bool is_over() const {
      return has_begun() && (report_.converged() || report_.iterations == solver_.options.control.max_iterations ||
                             report_.cause == Cause::singular || report_.cause == Cause::time_limit);
    }

    /// For at most so many iterations, beyond those that the solve has done.
    Control control_for(int most_iterations) const {
      const Control& callers = solver_.options.control;
      Control control = callers;
      control.max_iterations = smaller(most_iterations, callers.max_iterations - report_.iterations);
      control.time_limit = deadline_.seconds_left();
      if (callers.callback)
        control.callback = [&callers, done = report_.iterations](int iteration, double residual) {
          callers.callback(done + iteration, residual);
        };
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
      report_ = SolverCG<Scalar>(control).solve(solver_.matrix.shared(), x_, b_);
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

  bool is_stale() const { return matrix.get().revision() != revision_; }

  double most_decades() const { return decades_between(1, options.control.rtol.value_or(default_rtol<Scalar>)); }

  void tell_policy(Upkeep done) {
    const Attempt<Scalar>& first = attempts_.first();
    policy_.note_setup(done, first.work.refresh / first.iteration_work, first.work.rebuild / first.iteration_work);
  }

  /// Outside a solve. Its time counts against the limit of the next.
  void set_up_ahead(Upkeep wanted) {
    set_up(wanted, Deadline(options.control.time_limit));
    seconds_ahead_ = setup_seconds_;
  }

  /// Returns what it came to. If the time runs out, it leaves no attempt, and the next solve starts over.
  Upkeep set_up(Upkeep wanted, const Deadline& deadline) {
    Matrix<Scalar>& A = matrix.get();
    this->context().fence();
    const Stopwatch stopwatch;
    const SetupDeadline scope(deadline);
    revision_ = A.revision();
    Upkeep done = Upkeep::rebuild;
    try {
      done = attempts_.set_up(wanted);
      A.prepare();
      tell_policy(done);
    } catch (const SetupError&) {
      if (!deadline.has_passed(this->ranks())) throw;
      revision_.reset();
    }
    this->context().fence();
    setup_seconds_ = stopwatch.seconds();
    return done;
  }

  Attempts<Scalar> attempts_;
  std::optional<std::uint64_t> revision_;  ///< Of the values that the last setup saw.
  UpkeepPolicy policy_;
  double setup_seconds_ = 0;  ///< Of the last setup, and of the fallbacks since.
  double seconds_ahead_ = 0;
};

}  // namespace kola::detail
