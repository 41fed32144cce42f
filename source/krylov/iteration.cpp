#include "krylov/iteration.hpp"

#include <iomanip>
#include <optional>

#include "base/instantiate.hpp"
#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "krylov/options.hpp"
#include "krylov/penalty_scaling.hpp"
#include "krylov/run.hpp"

namespace kola::detail {
namespace {

/// A smaller share of b in the null space may be the rounding of a consistent system.
constexpr double noteworthy_share = 1e-3;

/// Sets `rest` to the part of `b` that is orthogonal to the left null space, and returns the share that it left out.
template <class Scalar>
double keep_solvable_part(Vector<Scalar>& rest, const Vector<Scalar>& b, const Subspace<Scalar>& left) {
  const VectorKernels<Scalar> kernels(rest.partition());
  const double whole = kernels.norm(b.data());
  kernels.copy(rest.data(), b.data());
  if (whole == 0 || !is_finite(whole)) return 0;
  left.remove_from(rest.data());
  left.remove_from(rest.data());  // the first pass leaves rounding of the size of b, which may dwarf the rest
  const double kept = kernels.norm(rest.data()) / whole;
  if (kept <= 4 * epsilon<Scalar>) kernels.fill(rest.data(), 0);
  return std::sqrt(larger(0.0, 1 - kept * kept));
}

const char* advice(Status status) {
  switch (status) {
    case Status::stagnated:
      return "The residual has stopped falling. The tolerance may be below what rounding allows for this matrix, the "
             "system may have no solution, or the method may need a stronger preconditioner.";
    case Status::breakdown:
      return "The method broke down, and restarting did not help. The system may have no solution; if it has, try "
             "gmres.";
    case Status::indefinite:
      return "CG needs a definite matrix, and both it and MINRES a definite preconditioner. Try gmres or bicgstab.";
    case Status::not_finite:
      return "An operator returned NaN or infinity, or the iteration overflowed. Check the operators and their "
             "scaling.";
    default:
      return "The iterations ran out. Raise max_iterations, or use a stronger preconditioner.";
  }
}

}  // namespace

template <class Scalar>
Iteration<Scalar>::Iteration(std::string name, const Control& settings, MakeMethod make_method)
    : control(checked(settings)), name_(std::move(name)), make_method_(std::move(make_method)) {}

template <class Scalar>
Iteration<Scalar>::~Iteration() = default;

template <class Scalar>
void Iteration<Scalar>::release_workspace() {
  workspace_.reset();
}

template <class Scalar>
Report Iteration<Scalar>::solve(Action<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
                                Action<Scalar>& preconditioner) {
  const Control settings = checked(control);
  const Partition& partition = matrix.range();
  const Context& context = partition.context();
  if (preconditioner.range() != partition || preconditioner.domain() != partition)
    throw UsageError("the preconditioner is ", preconditioner.range().size(), " by ", preconditioner.domain().size(),
                     ", but the matrix has ", partition.size(), " rows.");
  if (preconditioner.context() != context)
    throw UsageError("the matrix and the preconditioner belong to different contexts. Make both with the same one.");
  require_partition(x, partition, "the solution");
  require_partition(b, partition, "the right-hand side");
  collectively(partition.communicator(), [&] { require_apart(x, b, "the solution and the right-hand side"); });

  const InOrder order(context, x.context(), b.context());
  const Stopwatch stopwatch;
  Report report;
  report.solver = name_;
  report.preconditioner = preconditioner.name();
  matrix.prepare();
  Reduction<Scalar>* const reduction = preconditioner.reduction_of(matrix);
  if (reduction == nullptr) preconditioner.prepare();
  std::optional<WorkVector<Scalar>> solvable;
  if (const Subspace<Scalar>* left = matrix.nullspace().left.get()) {
    const double share =
        keep_solvable_part<Scalar>(solvable.emplace(WorkVector<Scalar>::on_all_ranks(partition)), b, *left);
    if (share >= noteworthy_share)
      report.notes.push_back(
          join(std::setprecision(2), "A part of b with ", share,
               " of its norm lies in the declared null space. It is left out, of the residual too."));
  }
  Judge<Scalar> judge(matrix, solvable ? *solvable : b, settings);
  if (judge.rhs_is_zero()) {
    VectorKernels<Scalar>(partition).fill(x.data(), 0);
    report.status = Status::converged;
    if (settings.history) report.history = {0};
  } else {
    collectively(partition.communicator(), [&] {
      if (!driver_ || driver_->context != context) driver_ = std::make_unique<Driver>(context);
      const Partition& of_steps = reduction != nullptr ? reduction->matrix().range() : partition;
      if (workspace_ && workspace_->suits(partition, of_steps)) return;
      workspace_.reset();
      workspace_ = std::make_unique<Workspace>(partition, of_steps, make_method_);
    });
    PenaltyScaling<Scalar> scaling(matrix);
    const bool scales = report.preconditioner == "none" && matrix.penalty_rows();
    Run(*workspace_, *driver_, matrix, scales ? scaling : preconditioner, reduction, judge, settings, report).solve(x);
  }
  context.fence();
  report.solve_seconds = stopwatch.seconds();
  report.peak_bytes = context.peak_bytes();
  matrix.add_notes(report.notes);
  preconditioner.add_notes(report.notes);
  if (!report.converged())
    report.notes.push_back(join(advice(report.status),
                                solvable ? " Check also that the declared null space is the whole and true one." : ""));
  return report;
}

KOLA_INSTANTIATE(Iteration);

}  // namespace kola::detail
