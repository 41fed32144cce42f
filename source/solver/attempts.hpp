#pragma once

#include <cstring>
#include <deque>

#include "krylov/iteration.hpp"
#include "solver/attempt.hpp"
#include "solver/traits.hpp"

namespace kola::detail {

/// The plan that a matrix's solves start with, and those that failures have called for since, all set up.
template <class Scalar>
class Attempts {
 public:
  /// Both must outlive this.
  Attempts(const BoundMatrix<Scalar>& matrix, const Options& options) : matrix_(matrix), options_(options) {}

  /// True after a setup that failed.
  bool empty() const { return attempts_.empty(); }

  const Attempt<Scalar>& first() const { return attempts_.front(); }

  /// Sets up for the matrix's current values, and says how. A refresh becomes a rebuild if the plan or the hints have
  /// changed, or if its numbers no longer work out.
  Upkeep set_up(Upkeep wanted) {
    ladder_ = Ladder(options_, traits_of(matrix_.get(), options_));
    while (attempts_.size() > 1) attempts_.pop_back();
    // Preconditioners that copy the hints would not notice new ones.
    const Hints hints = {matrix_.get().near_nullspace(), matrix_.get().second_field()};
    if (std::exchange(hints_, hints) == hints && wanted == Upkeep::refresh && refresh_first()) return Upkeep::refresh;
    attempts_.clear();
    take(0, ladder_.first());
    return Upkeep::rebuild;
  }

  /// Runs one attempt for at most so many iterations, beyond those that the solve has done.
  Report run(std::size_t index, Vector<Scalar>& x, const Vector<Scalar>& b, int iterations_done, int most) {
    Attempt<Scalar>& attempt = attempts_[index];
    const SolverKind kind = attempt.plan.solver;
    Control& control = attempt.solver.control() = options_.control;
    control.max_iterations = smaller(most, control.max_iterations - iterations_done);
    if (control.patience == 0) control.patience = attempt.plan.patience;
    if (control.callback)
      control.callback = [this, iterations_done](int iteration, double residual) {
        options_.control.callback(iterations_done + iteration, residual);
      };
    Report report = attempt.solver.solve(matrix_.shared(), x, b, attempt.preconditioner);
    if (kind == SolverKind::direct) report.solver = "direct";
    if (!report.converged() && needs_hermitian(kind)) note_asymmetry(report);
    if (!attempt.plan.reason.empty()) report.notes.insert(report.notes.begin(), attempt.plan.reason);
    return report;
  }

  /// Sees to it that a sturdier attempt follows the one that ended so, at `x`. False if there is none.
  bool follow_up(std::size_t index, const Vector<Scalar>& x, const Report& report) {
    const Attempt<Scalar>& failed = attempts_[index];
    try {
      const Failure failure{report, failed.preconditioner.action().is_narrowed(),
                            report.status == Status::stagnated && is_at_rounding(matrix_.get(), x, report)};
      const std::optional<Plan> next = ladder_.after_failure(failed.plan, failure);
      if (!next) return false;
      take(index + 1, *next);
    } catch (const SetupError&) {
      return false;
    } catch (const OutOfMemory&) {
      return false;
    }
    return true;
  }

 private:
  using Hints = std::pair<std::shared_ptr<const void>, std::shared_ptr<const void>>;

  void note_asymmetry(Report& report) const {
    Inspection<Scalar>& inspection = matrix_.get().inspection();
    if (!inspection.asymmetric_entry().found()) return;
    report.notes.insert(
        report.notes.begin(),
        join("The matrix is ", inspection.equals_its_transpose() ? "complex symmetric" : "not symmetric", ", but ",
             report.solver, " needs one that equals its conjugate transpose."));
  }

  bool refresh_first() {
    if (empty() || !(first().plan == ladder_.first())) return false;
    try {
      first().solver.iteration().release_workspace();  // a refresh needs the room, and a solve takes it back
      first().preconditioner.action().refresh();
    } catch (const SetupError&) {
      return false;
    }
    attempts_.front().plan = ladder_.first();
    return true;
  }

  /// Puts the plan at that place, or the first after it that can be set up. An earlier solve may have left it there.
  void take(std::size_t place, const Plan& plan) {
    if (place < attempts_.size() && attempts_[place].plan == plan &&
        attempts_[place].plan.full_precision == plan.full_precision) {
      attempts_[place].plan = plan;
      return;
    }
    try {
      Attempt<Scalar> attempt(matrix_.shared(), options_, plan);
      while (attempts_.size() > place) attempts_.pop_back();
      attempts_.push_back(std::move(attempt));
    } catch (const SetupError& error) {
      take_another(place, plan, error);
    } catch (const OutOfMemory& error) {
      if (plan.preconditioner != PreconditionerKind::amg) throw;
      take_another(place, plan, error);
    }
  }

  /// For a handler of `error`, which it throws again if the plan may not change.
  void take_another(std::size_t place, const Plan& plan, const Error& error) {
    std::vector<char> message(error.what(), error.what() + std::strlen(error.what()));
    broadcast(matrix_.get().ranks(), 0, message);  // so that all ranks' reports read alike
    const std::optional<Plan> another = ladder_.after_setup_error(plan, {message.begin(), message.end()});
    if (!another) throw;
    take(place, *another);
  }

  const BoundMatrix<Scalar>& matrix_;
  const Options& options_;
  Ladder ladder_;
  Hints hints_;
  std::deque<Attempt<Scalar>> attempts_;
};

}  // namespace kola::detail
