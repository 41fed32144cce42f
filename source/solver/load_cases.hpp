// Several right-hand sides of an AutomaticSolver. A Panel of them gets its corrections at once. Each then goes through
// the solve of a single one, which mostly has only to recompute the residual, and alone gives the verdict.
#pragma once

#include "base/host_memory.hpp"
#include "krylov/panel_methods.hpp"
#include "solver/automatic_solver.hpp"
#include "vector/panel_kernels.hpp"

namespace kola::detail {

template <class Scalar>
class AutomaticSolver<Scalar>::LoadCases {
 public:
  LoadCases(AutomaticSolver& solver, const Deadline& deadline, std::vector<Vector<Scalar>>& x,
            const std::vector<Vector<Scalar>>& b)
      : solver_(solver), deadline_(deadline), x_(x), b_(b) {}

  std::vector<Report> solve() && {
    if (solver_.is_stale() && left() > 0) solve_alone();  // which sees to the upkeep
    while (left() > 0) {
      const int count = next_count();
      if (count < fewest) {
        solve_alone();
      } else if (!solve_together(count)) {
        widest_ = panel_width(count) > pack_size ? panel_width(count / 2) : 0;
      }
    }
    return std::move(reports_);
  }

 private:
  using State = PanelProgress::State;

  /// A panel costs about as much as this many vectors, however empty it is.
  static constexpr int fewest = 3;

  /// What is known of a column before its first step.
  struct Start {
    double relative_residual = 0;
    double to_relative = 0;  ///< From the norms of the panel.
  };

  int left() const { return static_cast<int>(b_.size() - reports_.size()); }
  const Attempt<Scalar>& attempt() const { return solver_.attempts_.first(); }
  PanelMethod method() const { return {attempt().plan.solver, attempt().plan.apply_to(solver_.options).gmres.restart}; }
  void solve_alone() { reports_.push_back(solver_.solve_by(deadline_, x_[reports_.size()], b_[reports_.size()])); }

  // A tolerance that refers to the initial residual would move with the panel's correction.
  int next_count() const {
    const Control& control = solver_.options.control;
    if (left() < fewest || solver_.attempts_.empty() || !attempt().preconditioner->takes_panels() ||
        control.reference != Reference::rhs || control.max_iterations == 0 || deadline_.has_passed(solver_.ranks()))
      return 0;
    // A host's allocations succeed until their pages are touched.
    const double bytes = 2.0 * sizeof(Scalar) * solver_.range().locally_owned_size() * method().panels();
    int count = smaller(left(), widest_);
    while (!on_gpu && count > 0 && on_any_rank(solver_.ranks(), bytes * panel_width(count) > physical_memory_left()))
      count = panel_width(count) - pack_size;
    return count;
  }

  /// False if memory ran out before any was solved.
  bool solve_together(int count) {
    const Stopwatch stopwatch;
    const Plan plan = attempt().plan;
    PanelProgress progress(panel_width(count));
    std::vector<Start> starts(count);
    std::optional<Panel<Scalar>> corrections;
    try {
      corrections = iterate(progress, starts);
    } catch (const OutOfMemory&) {
      return false;
    }
    const double seconds = stopwatch.seconds() / count;
    for (int c = 0; c < count; ++c) {
      const PanelProgress::Column& column = progress.columns[c];
      const bool has_gained = column.state == State::reached_target ||
                              (column.state == State::interrupted && column.norms.back() < column.norms[0]);
      if (!has_gained && !solver_.attempts_.empty() && !(attempt().plan == plan)) break;  // the new one may do better
      has_gained ? finish(*corrections, c, head_of(column, starts[c])) : solve_alone();
      reports_.back().solve_seconds += seconds;
    }
    return true;
  }

  Panel<Scalar> iterate(PanelProgress& progress, std::vector<Start>& starts) {
    Matrix<Scalar>& A = solver_.matrix_.get();
    const Control& control = solver_.options.control;
    A.prepare();
    attempt().preconditioner->prepare();
    const Panel<Scalar> residuals(A.range(), static_cast<int>(starts.size()));
    PanelKernels<Scalar>::clear(residuals);
    for (std::size_t c = 0; c < starts.size(); ++c) starts[c] = start(residuals, static_cast<int>(c), progress);

    progress.max_iterations = control.max_iterations;
    progress.patience = control.patience > 0 ? control.patience
                        : attempt().plan.patience > 0
                            ? attempt().plan.patience
                            : 100 + static_cast<int>(std::sqrt(static_cast<double>(A.range().size())) / 2);
    const auto is_too_slow = solver_.attempts_.watch_cost(0);
    progress.review = [&](double gained) {
      if (deadline_.has_passed(A.ranks())) return State::interrupted;
      return is_too_slow && is_too_slow(gained) ? State::abandoned : State::running;
    };
    return solve_panel<Scalar>(method(), A, *attempt().preconditioner, residuals, progress);
  }

  /// Puts the residual of a guess into its column, unless there is nothing to correct.
  Start start(const Panel<Scalar>& residuals, int column, PanelProgress& progress) {
    Matrix<Scalar>& A = solver_.matrix_.get();
    const Vector<Scalar>& b = b_[reports_.size() + column];
    Vector<Scalar>& x = x_[reports_.size() + column];
    const InOrder order(A.context(), x.context(), b.context());
    auto r = WorkVector<Scalar>::on_all_ranks(A.range()), scratch = WorkVector<Scalar>::on_all_ranks(A.range());
    auto floors = WorkVector<double>::on_all_ranks(A.range());
    ConvergenceTest<Scalar> test(A, b, x, solver_.options.control, floors.data());
    if (test.rhs_is_zero()) return {};
    const Measurement first = test.measure_guess(x, r, scratch);
    if (!first.finite || first.is_at_floor || test.has_rhs_in_empty_rows()) return {};
    if (A.nullspace().left) A.nullspace().left->remove_from(r.data());
    PanelKernels<Scalar>::set_column(residuals, column, r.data());
    const double norm = VectorKernels<Scalar>(A.range()).norm(r.data());
    progress.start(column, norm, larger(first.target, epsilon<Scalar> * norm));
    return {test.relative(first.norm), test.relative(first.norm) / first.norm};
  }

  /// The report of a column's steps in the panel.
  Report head_of(const PanelProgress::Column& column, const Start& start) const {
    const Control& control = solver_.options.control;
    Report head;
    head.iterations = column.steps();
    head.initial_relative_residual = start.relative_residual;
    for (int step = 0; step <= column.steps(); ++step) {
      if (control.history) head.history.push_back(start.to_relative * column.norms[step]);
      if (control.callback && step > 0) control.callback(step, start.to_relative * column.norms[step]);
    }
    return head;
  }

  /// A column that fails from its corrected guess starts over, so that it fails as it would have alone.
  void finish(const Panel<Scalar>& corrections, int column, Report report) {
    Vector<Scalar>& x = x_[reports_.size()];
    const InOrder order(solver_.context(), x.context());
    auto guess = WorkVector<Scalar>::on_all_ranks(solver_.range());
    const VectorKernels<Scalar> kernels(solver_.range());
    kernels.copy(guess.data(), x.data());
    PanelKernels<Scalar>::get_column(x.data(), corrections, column, /*adds=*/true);
    const auto motion = solver_.free_motion;
    if (is_finite(kernels.norm(x.data()))) {
      Report whole = solver_.go_on(std::move(report), deadline_, x, b_[reports_.size()]);
      if (whole.converged() || whole.status == Status::iteration_limit || whole.cause == Cause::rounding)
        return reports_.push_back(std::move(whole));
    }
    solver_.free_motion = motion;
    kernels.copy(x.data(), guess.data());
    solve_alone();
  }

  AutomaticSolver& solver_;
  const Deadline& deadline_;
  std::vector<Vector<Scalar>>& x_;
  const std::vector<Vector<Scalar>>& b_;
  std::vector<Report> reports_;
  int widest_ = 16;  ///< Beyond this, the vectors cost more than the matrices.
};

template <class Scalar>
std::vector<Report> AutomaticSolver<Scalar>::solve_all(const Deadline& deadline, std::vector<Vector<Scalar>>& x,
                                                       const std::vector<Vector<Scalar>>& b) {
  return LoadCases(*this, deadline, x, b).solve();
}

}  // namespace kola::detail
