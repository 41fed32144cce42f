#include <deque>
#include <kola/solver/solver.hpp>

#include "algebra/row_sums.hpp"
#include "base/instantiate.hpp"
#include "base/stopwatch.hpp"
#include "krylov/iteration.hpp"
#include "solver/attempt.hpp"
#include "solver/options.hpp"

namespace kola {
namespace detail {
namespace {

/// Continues the report of failed attempts with that of the next.
void append(Report& whole, Report next) {
  if (!whole.notes.empty() && !whole.solver.empty()) whole.notes.pop_back();  // advice on a failure that is past
  if (!whole.history.empty() && !next.history.empty()) next.history.erase(next.history.begin());
  next.iterations += whole.iterations;
  next.history.insert(next.history.begin(), whole.history.begin(), whole.history.end());
  if (!next.history.empty()) next.history.back() = next.relative_residual;
  for (const std::string& note : whole.notes)
    next.notes.erase(std::remove(next.notes.begin(), next.notes.end(), note), next.notes.end());
  next.notes.insert(next.notes.begin(), whole.notes.begin(), whole.notes.end());
  whole = std::move(next);
}

template <class Scalar>
class AutomaticSolver final : public Inverse<Scalar> {
 public:
  AutomaticSolver(const SparseMatrix<Scalar>& matrix, const Options& settings)
      : Inverse<Scalar>(square_partition(matrix, "a solver"), matrix.range()),
        options(checked(settings)),
        matrix_(matrix) {
    if (options.matrix_backend) matrix_.get().set_backend(*options.matrix_backend);
    refresh();
  }

  void refresh() override {
    Matrix<Scalar>& matrix = matrix_.get();
    this->context().fence();
    const Stopwatch stopwatch;
    const Plan plan = first_plan(options, traits(matrix));
    while (attempts_.size() > 1) attempts_.pop_back();
    if (!refresh_first(plan)) {
      attempts_.clear();
      add_attempt(plan);
    }
    matrix.prepare();
    this->context().fence();
    setup_seconds_ = stopwatch.seconds();
  }

  // Every solve starts with the first attempt, so its result does not depend on earlier solves.
  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) override {
    const SparseMatrix<Scalar> matrix = shared_matrix();
    if (attempts_.empty()) throw UsageError("the last refresh of this solver failed. Refresh it again before use.");
    const Stopwatch stopwatch;
    // A tolerance that refers to the initial residual holds only if every attempt starts from the same guess.
    std::optional<WorkVector<Scalar>> guess;
    if (options.control.reference == Reference::initial_residual)
      guess.emplace(WorkVector<Scalar>::on_all_ranks(x.partition())) = x;

    Report report;
    for (std::size_t i = 0;; ++i) {
      Attempt<Scalar>& attempt = attempts_[i];
      attempt.solver.control() = remaining_control(report.iterations, attempt.plan);
      Report latest = attempt.solver.solve(matrix, x, b, attempt.preconditioner);
      const std::optional<Plan> next =
          plan_after_failure(options, attempt.plan, attempt.is_narrowed(matrix_.get()), latest);
      if (!attempt.plan.reason.empty()) latest.notes.insert(latest.notes.begin(), attempt.plan.reason);
      append(report, std::move(latest));
      if (!next || report.iterations == options.control.max_iterations) break;
      if (i + 1 < attempts_.size()) attempts_[i + 1].plan.reason = next->reason;
      if (i + 1 == attempts_.size()) add_attempt(*next);
      if (guess) x = *guess;
    }
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds();
    return report;
  }

  const HierarchySummary* hierarchy() const { return attempts_.empty() ? nullptr : attempts_[0].hierarchy(); }

  Options options;

 private:
  SparseMatrix<Scalar> shared_matrix() const {
    return SparseMatrix<Scalar>(std::static_pointer_cast<Matrix<Scalar>>(matrix_.get().shared_from_this()));
  }

  MatrixTraits traits(Matrix<Scalar>& matrix) const {
    if (options.solver != SolverKind::automatic && options.preconditioner != PreconditionerKind::automatic) return {};
    const DiagonalFacts& diagonal = matrix.inspection().diagonal_facts();
    MatrixTraits found{diagonal.first_zero.found(),
                       diagonal.has_one_sign() && !matrix.inspection().asymmetric_entry().found(), this->range().size(),
                       matrix.near_nullspace() != nullptr};
    if (options.preconditioner != PreconditionerKind::automatic) return found;
    constexpr GlobalIndex samples = 1 << 14;
    const RowSumFacts sums = survey_row_sums(matrix.part(), samples);
    const auto rows = static_cast<double>(std::max<GlobalIndex>(sums.rows, 1));
    found.anchored = static_cast<double>(sums.anchored) / rows;
    found.unruly = static_cast<double>(sums.unruly) / rows;
    return found;
  }

  /// False if the plan has changed, or its numbers no longer work out.
  bool refresh_first(const Plan& plan) {
    if (attempts_.empty() || attempts_[0].plan.solver != plan.solver ||
        attempts_[0].plan.preconditioner != plan.preconditioner)
      return false;
    try {
      attempts_[0].preconditioner.action().refresh();
    } catch (const SetupError&) {
      return false;
    }
    attempts_[0].plan = plan;
    return true;
  }

  void add_attempt(const Plan& plan) {
    try {
      attempts_.emplace_back(shared_matrix(), options, plan);
    } catch (const SetupError& error) {
      add_simpler_attempt(plan, error);
    } catch (const OutOfMemory& error) {
      if (plan.preconditioner != PreconditionerKind::amg) throw;
      add_simpler_attempt(plan, error);
    }
  }

  /// For a handler of `error`, which it throws again if the plan may not change.
  void add_simpler_attempt(const Plan& plan, const Error& error) {
    const std::optional<Plan> simpler = plan_after_setup_error(options, plan, error.what());
    if (!simpler) throw;
    add_attempt(*simpler);
  }

  Control remaining_control(int iterations_done, const Plan& plan) const {
    Control control = options.control;
    control.max_iterations -= iterations_done;
    if (control.patience == 0) control.patience = plan.patience;
    if (control.callback)
      control.callback = [this, iterations_done](int iteration, double residual) {
        options.control.callback(iterations_done + iteration, residual);
      };
    return control;
  }

  BoundMatrix<Scalar> matrix_;
  std::deque<Attempt<Scalar>> attempts_;  ///< The first, and those that failures have called for since.
  double setup_seconds_ = 0;
};

template <class Scalar>
AutomaticSolver<Scalar>& implementation(const Solver<Scalar>& solver) {
  return static_cast<AutomaticSolver<Scalar>&>(solver.action());
}

}  // namespace
}  // namespace detail

template <class Scalar>
Solver<Scalar>::Solver(const SparseMatrix<Scalar>& A, const Options& options)
    : LinearOperator<Scalar>(std::make_shared<detail::AutomaticSolver<Scalar>>(A, options)) {}

template <class Scalar>
void Solver<Scalar>::reinit(const SparseMatrix<Scalar>& A) {
  *this = Solver(A, detail::implementation(*this).options);
}

template <class Scalar>
void Solver<Scalar>::refresh() {
  this->action().refresh();
}

template <class Scalar>
Report Solver<Scalar>::solve(Vector<Scalar>& x, const Vector<Scalar>& b) {
  return detail::implementation(*this).solve(x, b);
}

template <class Scalar>
Control& Solver<Scalar>::control() {
  return detail::implementation(*this).options.control;
}

template <class Scalar>
const HierarchySummary* Solver<Scalar>::hierarchy() const {
  return detail::implementation(*this).hierarchy();
}

KOLA_INSTANTIATE(Solver);

}  // namespace kola
