#pragma once

#include <deque>

#include "direct/forecast.hpp"
#include "solver/attempt.hpp"
#include "solver/ladder.hpp"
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

  /// With the matrix's current values, unless is_outdated().
  const ReducedMatrix<Scalar>& reduced() {
    reduced_->update();
    return *reduced_;
  }

  /// Whether new values have fixed or freed rows, so that no attempt can be kept.
  bool is_outdated() const { return empty() || !reduced_->is_current(); }

  /// Sets up for the matrix's current values, and says how. A refresh becomes a rebuild if the plan, the hints or the
  /// fixed rows have changed, or if its numbers no longer work out.
  Upkeep set_up(Upkeep wanted) {
    while (attempts_.size() > 1) attempts_.pop_back();
    // Preconditioners that copy the hints would not notice new ones.
    const Hints<Scalar>& hints = matrix_.get().hints();
    if (std::exchange(hints_, hints) == hints && wanted == Upkeep::refresh && !is_outdated()) {
      reduced_->update();
    } else {
      attempts_.clear();
      reduced_.emplace(matrix_.shared());
    }
    if (empty() || first().plan.solver != SolverKind::direct) {
      Matrix<Scalar>& A = reduced_->get();
      ladder_ = Ladder(options_, traits_of(A, options_),
                       Budget(least_direct_work(A), [this] { return forecast_direct_work(reduced_->get()); }));
    }
    if (refresh_first()) return Upkeep::refresh;
    attempts_.clear();
    take(0, ladder_.first());
    return Upkeep::rebuild;
  }

  /// Runs one attempt, and sets `free_motion` to what it found.
  Report run(std::size_t index, Vector<Scalar>& x, const Vector<Scalar>& b, const Control& control,
             std::shared_ptr<const Vector<Scalar>>& free_motion) {
    Attempt<Scalar>& attempt = attempts_[index];
    const SolverKind kind = attempt.plan.solver;
    attempt.solver.control() = control;
    if (control.patience == 0) attempt.solver.control().patience = attempt.plan.patience;
    attempt.solver.iteration().is_too_slow = watch_cost(index);
    Report report = attempt.solver.iteration().solve(matrix_.get(), x, b, *attempt.preconditioner);
    free_motion = std::move(attempt.solver.iteration().free_motion);
    if (kind == SolverKind::direct) report.solver = "direct";
    if (!report.converged() && needs_hermitian(kind)) note_asymmetry(report);
    if (!attempt.plan.reason.from_zero.empty()) add_note(report, attempt.plan.reason, true);
    return report;
  }

  /// Sees to it that a sturdier attempt follows the one that ended so. False if there is none, or if it cannot be
  /// set up, which `whole` is then told.
  bool follow_up(std::size_t index, const Report& report, Report& whole) {
    const Attempt<Scalar>& failed = attempts_[index];
    try {
      const auto next = ladder_.after_failure(failed.plan, report, failed.preconditioner->is_narrowed());
      if (!next) return false;
      reduced_->update();
      take(index + 1, *next);
    } catch (const SetupError&) {
      return false;
    } catch (const OutOfMemory& error) {
      const Wordings message = as_on_first_rank(matrix_.get().ranks(), error);
      whole.notes.insert(whole.notes.end() - 1, "auto could not go on: " + message.from_zero);
      return false;
    }
    return true;
  }

  /// If a solve has gone on to the direct solve, later ones start with that. Says whether this changes anything.
  bool settle_on_direct() {
    if (attempts_.size() < 2 || attempts_.back().plan.solver != SolverKind::direct) return false;
    while (attempts_.size() > 1) attempts_.pop_front();
    ladder_.settle_on_direct();
    attempts_.front().plan = ladder_.first();
    return true;
  }

  /// Returns what charges each step of the attempt to the budget, and says when it falls behind. Null for the direct
  /// solve.
  std::function<bool(double progress)> watch_cost(std::size_t index) {
    const Attempt<Scalar>& attempt = attempts_[index];
    Budget& budget = ladder_.budget();
    if (index == 0) budget.start_solve();
    if (attempt.plan.solver == SolverKind::direct) return nullptr;
    budget.start_method(attempt.plan.setup_work);
    return [&budget, step = attempt.iteration_work](double progress) {
      budget.take_step(step + iteration_latency);
      return budget.is_behind(progress);
    };
  }

 private:
  void note_asymmetry(Report& report) const {
    Inspection<Scalar>& inspection = reduced_->get().inspection();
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
      first().preconditioner->refresh();
    } catch (const SetupError&) {
      return false;
    }
    attempts_.front().plan = ladder_.first();
    attempts_.front().count_work(matrix_.get());
    return true;
  }

  /// Puts the plan at that place, or the first after it that can be set up. An earlier solve may have left it there.
  void take(std::size_t place, const Plan& plan) {
    if (place < attempts_.size() && attempts_[place].plan == plan &&
        attempts_[place].plan.full_precision == plan.full_precision) {
      attempts_[place].plan = plan;
      return;
    }
    SetupDeadline::require_time_left(matrix_.get().ranks());
    try {
      Attempt<Scalar> attempt(*reduced_, options_, plan);
      while (attempts_.size() > place) attempts_.pop_back();
      attempts_.push_back(std::move(attempt));
    } catch (const SetupError& error) {
      take_another(place, plan, error);
    } catch (const OutOfMemory& error) {
      if (properties_of(plan.preconditioner).cost != Cost::multilevel && plan.solver != SolverKind::direct) throw;
      take_another(place, plan, error);
    }
  }

  /// For a handler of `error`, which it throws again if the plan may not change.
  void take_another(std::size_t place, const Plan& plan, const Error& error) {
    const std::optional<Plan> another = ladder_.after_setup_error(plan, as_on_first_rank(matrix_.get().ranks(), error));
    if (!another) throw;
    take(place, *another);
  }

  const BoundMatrix<Scalar>& matrix_;
  const Options& options_;
  Ladder ladder_;
  Hints<Scalar> hints_;
  std::optional<ReducedMatrix<Scalar>> reduced_;  // before the attempts, which refer to it
  std::deque<Attempt<Scalar>> attempts_;
};

}  // namespace kola::detail
