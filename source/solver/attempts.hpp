#pragma once

#include <deque>

#include "algebra/row_sums.hpp"
#include "solver/attempt.hpp"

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

  /// Sets up for the matrix's current values, and says how. A refresh becomes a rebuild if the plan has changed, or if
  /// its numbers no longer work out.
  Upkeep set_up(Upkeep wanted) {
    const Plan plan = first_plan(options_, traits(matrix_.get()));
    while (attempts_.size() > 1) attempts_.pop_back();
    if (wanted == Upkeep::refresh && refresh_first(plan)) return Upkeep::refresh;
    attempts_.clear();
    add(plan);
    return Upkeep::rebuild;
  }

  /// Runs one attempt for at most so many iterations, beyond those that the solve has done.
  Report run(std::size_t index, Vector<Scalar>& x, const Vector<Scalar>& b, int iterations_done, int most) {
    Attempt<Scalar>& attempt = attempts_[index];
    Control& control = attempt.solver.control() = options_.control;
    control.max_iterations = smaller(most, control.max_iterations - iterations_done);
    if (control.patience == 0) control.patience = attempt.plan.patience;
    if (control.callback)
      control.callback = [this, iterations_done](int iteration, double residual) {
        options_.control.callback(iterations_done + iteration, residual);
      };
    Report report = attempt.solver.solve(matrix_.shared(), x, b, attempt.preconditioner);
    if (!attempt.plan.reason.empty()) report.notes.insert(report.notes.begin(), attempt.plan.reason);
    return report;
  }

  /// Sees to it that a sturdier attempt follows the one that ended so. False if there is none.
  bool follow_up(std::size_t index, const Report& report) {
    const Attempt<Scalar>& failed = attempts_[index];
    const std::optional<Plan> next =
        plan_after_failure(options_, failed.plan, failed.preconditioner.action().is_narrowed(), report);
    if (!next) return false;
    if (index + 1 < attempts_.size()) {
      attempts_[index + 1].plan.reason = next->reason;
    } else {
      add(*next);
    }
    return true;
  }

 private:
  MatrixTraits traits(Matrix<Scalar>& matrix) const {
    if (options_.solver != SolverKind::automatic && options_.preconditioner != PreconditionerKind::automatic) return {};
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    MatrixTraits found{diagonal.first_zero.found(),
                       diagonal.has_one_sign() && !matrix.inspection().asymmetric_entry().found(),
                       matrix.range().size(), matrix.near_nullspace() != nullptr};
    if (options_.preconditioner != PreconditionerKind::automatic) return found;
    constexpr GlobalIndex samples = 1 << 14;
    const RowSumFacts sums = survey_row_sums(matrix.part(), samples);
    const auto rows = static_cast<double>(std::max<GlobalIndex>(sums.rows, 1));
    found.anchored = static_cast<double>(sums.anchored) / rows;
    found.unruly = static_cast<double>(sums.unruly) / rows;
    return found;
  }

  bool refresh_first(const Plan& plan) {
    if (empty() || first().plan.solver != plan.solver || first().plan.preconditioner != plan.preconditioner)
      return false;
    try {
      first().preconditioner.action().refresh();
    } catch (const SetupError&) {
      return false;
    }
    attempts_.front().plan = plan;
    return true;
  }

  void add(const Plan& plan) {
    try {
      attempts_.emplace_back(matrix_.shared(), options_, plan);
    } catch (const SetupError& error) {
      add_simpler(plan, error);
    } catch (const OutOfMemory& error) {
      if (plan.preconditioner != PreconditionerKind::amg) throw;
      add_simpler(plan, error);
    }
  }

  /// For a handler of `error`, which it throws again if the plan may not change.
  void add_simpler(const Plan& plan, const Error& error) {
    const std::optional<Plan> simpler = plan_after_setup_error(options_, plan, error.what());
    if (!simpler) throw;
    add(*simpler);
  }

  const BoundMatrix<Scalar>& matrix_;
  const Options& options_;
  std::deque<Attempt<Scalar>> attempts_;
};

}  // namespace kola::detail
