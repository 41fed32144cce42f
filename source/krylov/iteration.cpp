#include "krylov/iteration.hpp"

#include <iomanip>
#include <optional>

#include "base/instantiate.hpp"
#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "krylov/options.hpp"
#include "krylov/restart_loop.hpp"
#include "krylov/singularity_note.hpp"
#include "krylov/stiff_row_scaling.hpp"

namespace kola::detail {
namespace {

/// A smaller share of b in the null space may be the rounding of a consistent system, and gets no note. Empirical.
constexpr double noteworthy_share = 1e-3;

/// Sets `rest` to the part of `b` that is orthogonal to the left null space, and returns the share that it left out.
template <class Scalar>
double project_onto_range(Vector<Scalar>& rest, const Vector<Scalar>& b, const Subspace<Scalar>& left) {
  const VectorKernels<Scalar> kernels(rest.partition());
  const double whole = kernels.norm(b.data());
  kernels.copy(rest.data(), b.data());
  if (whole == 0 || !is_finite(whole)) return 0;
  left.remove_from(rest.data());
  left.remove_from(rest.data());  // the first pass leaves rounding of the size of b, which may exceed the rest
  const double kept = kernels.norm(rest.data()) / whole;
  if (kept <= 4 * epsilon<Scalar>) kernels.fill(rest.data(), 0);
  return std::sqrt(larger(0.0, 1 - kept * kept));
}

template <class Scalar>
void check_operands(System<Scalar>& matrix, const Vector<Scalar>& x, const Vector<Scalar>& b,
                    ApproximateInverse<Scalar>& preconditioner) {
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
Report Iteration<Scalar>::solve(System<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
                                ApproximateInverse<Scalar>& preconditioner) {
  const Deadline deadline(checked(control).time_limit, control.should_stop);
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
  std::optional<WorkVector<Scalar>> consistent_rhs;
  if (const Subspace<Scalar>* left = matrix.nullspace().left.get()) {
    const double share =
        project_onto_range<Scalar>(consistent_rhs.emplace(WorkVector<Scalar>::on_all_ranks(partition)), b, *left);
    if (share >= noteworthy_share)
      report.notes.push_back(
          join(std::setprecision(2), "A part of b with ", share,
               " of its norm lies in the declared null space. It is left out, of the residual too."));
  }
  matrix.add_notes(report.notes);
  preconditioner.add_notes(report.notes);
  collectively(partition.communicator(), [&] {
    if (!launch_state_ || launch_state_->context != context) launch_state_ = std::make_unique<LaunchState>(context);
    const Partition& iterated = reduction != nullptr ? reduction->matrix().range() : partition;
    if (workspace_ && workspace_->fits(partition, iterated)) return;
    workspace_.reset();
    workspace_ = std::make_unique<Workspace<Scalar>>(partition, iterated, make_method_);
  });
  std::optional<StiffRowScaling<Scalar>> scaling;
  if (preconditioner.is_identity() && StiffRowScaling<Scalar>::is_needed(matrix)) scaling.emplace(matrix);
  run(matrix, x, consistent_rhs ? *consistent_rhs : b, scaling ? *scaling : preconditioner, reduction, deadline,
      report);
  context.fence();
  report.solve_seconds = stopwatch.seconds();
  report.peak_bytes = context.peak_bytes();
  return report;
}

template <class Scalar>
void Iteration<Scalar>::run(System<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b,
                            ApproximateInverse<Scalar>& preconditioner, Reduction<Scalar>* reduction,
                            const Deadline& deadline, Report& report) {
  ConvergenceTest<Scalar> test(matrix, b, x, control, workspace_->floors.data());
  if (test.rhs_is_zero()) {
    VectorKernels<Scalar>(matrix.range()).fill(x.data(), 0);
    report.status = Status::converged;
    if (control.history) report.history = {0};
    return;
  }
  InnerIteration<Scalar> inner(*workspace_, *launch_state_, matrix, preconditioner, reduction, control.graphs);
  RestartLoop<Scalar> loop(*this, inner, *workspace_, matrix, preconditioner, test, x, report, deadline);
  const Measurement residual = loop.solve();

  std::optional<SingularityNote<Scalar>> singularity;
  if (test.has_rhs_in_empty_rows()) {
    if (report.converged()) report.status = Status::stagnated;
    report.cause = Cause::singular;
    singularity = SingularityNote<Scalar>::of_empty_row(*matrix.assembled(), b);
  } else if (report.cause == Cause::singular) {
    singularity = SingularityNote<Scalar>::of_null_vector(matrix, loop.diagnosis().free_motion(),
                                                          loop.diagnosis().is_hermitian());
  }
  if (singularity) {
    add_note(report, singularity->sentence);
    report.free_row = singularity->row;
    free_motion = singularity->vector;
  }
  if (!report.converged()) {
    FailureDetails details;
    details.automatic = automatic;
    details.has_rhs_in_empty_rows = test.has_rhs_in_empty_rows();
    details.declares_nullspace = static_cast<bool>(matrix.nullspace());
    details.would_pass_by_default = test.passes_by_default(residual);
    details.has_extreme_row_scaling = test.has_extreme_row_scaling();
    report.notes.push_back(advice(report, details));
  } else if (test.misses_normwise_test(residual)) {
    report.notes.emplace_back(
        "The residual is down to its rounding floor, which lies above the tolerance: x is as accurate as rounding "
        "allows.");
  }
}

KOLA_INSTANTIATE(Iteration);

}  // namespace kola::detail
