#include "krylov/iteration.hpp"

#include <iomanip>
#include <optional>

#include "base/instantiate.hpp"
#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "krylov/motion_name.hpp"
#include "krylov/options.hpp"
#include "krylov/run.hpp"
#include "krylov/stiff_row_scaling.hpp"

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

template <class Scalar>
void check_operands(Action<Scalar>& matrix, const Vector<Scalar>& x, const Vector<Scalar>& b,
                    Action<Scalar>& preconditioner) {
  const Partition& partition = matrix.range();
  if (preconditioner.range() != partition || preconditioner.domain() != partition)
    throw UsageError("the preconditioner is ", preconditioner.range().size(), " by ", preconditioner.domain().size(),
                     ", but the matrix has ", partition.size(), " rows.");
  if (preconditioner.context() != matrix.context())
    throw UsageError("the matrix and the preconditioner belong to different contexts. Make both with the same one.");
  require_partition(x, partition, "the solution");
  require_partition(b, partition, "the right-hand side");
  collectively(partition.communicator(), [&] { require_apart(x, b, "the solution and the right-hand side"); });
}

}  // namespace

template <class Scalar>
Iteration<Scalar>::Iteration(std::string name, const Control& settings, MakeMethod<Scalar> make_method)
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
  const Deadline deadline(checked(control).time_limit);
  check_operands(matrix, x, b, preconditioner);
  const Partition& partition = matrix.range();
  const Context& context = partition.context();
  const InOrder order(context, x.context(), b.context());
  const Stopwatch stopwatch;
  free_motion.reset();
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
  matrix.add_notes(report.notes);
  preconditioner.add_notes(report.notes);
  collectively(partition.communicator(), [&] {
    if (!driver_ || driver_->context != context) driver_ = std::make_unique<Driver<Scalar>>(context);
    const Partition& of_steps = reduction != nullptr ? reduction->matrix().range() : partition;
    if (workspace_ && workspace_->suits(partition, of_steps)) return;
    workspace_.reset();
    workspace_ = std::make_unique<Workspace<Scalar>>(partition, of_steps, make_method_);
  });
  std::optional<StiffRowScaling<Scalar>> scaling;
  if (preconditioner.is_identity() && StiffRowScaling<Scalar>::is_needed(matrix)) scaling.emplace(matrix);
  run(matrix, x, solvable ? *solvable : b, scaling ? *scaling : preconditioner, reduction, deadline, report);
  context.fence();
  report.solve_seconds = stopwatch.seconds();
  report.peak_bytes = context.peak_bytes();
  return report;
}

template <class Scalar>
void Iteration<Scalar>::run(Action<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
                            Action<Scalar>& preconditioner, Reduction<Scalar>* reduction, const Deadline& deadline,
                            Report& report) {
  ConvergenceTest<Scalar> test(matrix, b, x, control, workspace_->floors.data());
  if (test.rhs_is_zero()) {
    VectorKernels<Scalar>(matrix.range()).fill(x.data(), 0);
    report.status = Status::converged;
    if (control.history) report.history = {0};
    return;
  }
  Steps<Scalar> steps(*workspace_, *driver_, matrix, preconditioner, reduction, control.graphs);
  Run<Scalar> cycles(*this, steps, *workspace_, matrix, preconditioner, test, x, report, deadline);
  const Measurement residual = cycles.solve();

  std::optional<NamedMotion<Scalar>> motion;
  if (test.loads_empty_rows()) {
    if (report.converged()) report.status = Status::stagnated;
    report.cause = Cause::singular;
    motion = MotionName<Scalar>::of_empty_row(*matrix.assembled(), b);
  } else if (report.cause == Cause::singular) {
    motion = MotionName<Scalar>::of(matrix, cycles.diagnosis().free_motion(), cycles.diagnosis().is_hermitian());
  }
  if (motion) {
    add_note(report, motion->sentence);
    report.free_row = motion->row;
    free_motion = motion->vector;
  }
  if (!report.converged()) {
    report.notes.push_back(advice(report, {automatic, test.loads_empty_rows(), static_cast<bool>(matrix.nullspace()),
                                           test.passes_by_default(residual), test.has_swamping_rows()}));
  } else if (test.needs_the_floor(residual)) {
    report.notes.emplace_back(
        "The residual is down to its rounding floor, which lies above the tolerance: x is as accurate as rounding "
        "allows.");
  }
}

KOLA_INSTANTIATE(Iteration);

}  // namespace kola::detail
