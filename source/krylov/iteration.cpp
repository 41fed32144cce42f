#include "krylov/iteration.hpp"

#include <iomanip>
#include <optional>

#include "base/instantiate.hpp"
#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "krylov/judge.hpp"
#include "krylov/options.hpp"
#include "krylov/pace.hpp"

namespace kola::detail {
namespace {

/// Cycles that may end early without halving the residual before a solve gives up.
constexpr int most_strikes = 3;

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
struct Iteration<Scalar>::Workspace {
  Workspace(const Partition& partition, const MakeMethod& make_method)
      : residual(partition), correction(partition), monitor(partition.context()), method(make_method(partition)) {}

  WorkVector<Scalar> residual;
  WorkVector<Scalar> correction;  ///< Between cycles, the candidate for x.
  Monitor monitor;
  Replay replay;
  std::unique_ptr<Method<Scalar>> method;
};

/// One solve.
template <class Scalar>
class Iteration<Scalar>::Run {
 public:
  Run(Workspace& workspace, Action<Scalar>& matrix, Action<Scalar>& preconditioner, Judge<Scalar>& judge,
      const Control& control, Report& report)
      : workspace_(workspace),
        cycle_{matrix,          preconditioner, workspace.residual, workspace.correction, workspace.monitor.progress(),
               workspace.replay},
        kernels_(matrix.range()),
        judge_(judge),
        control_(control),
        report_(report),
        pace_(control.patience),
        runs_ahead_(on_gpu && matrix.ranks().size() == 1 && matrix.can_replay() && preconditioner.can_replay()) {
    workspace.replay.reset(runs_ahead_ && control.graphs);
  }

  void solve(Vector<Scalar>& x) {
    Vector<Scalar>& candidate = cycle_.correction;
    kernels_.copy(candidate.data(), x.data());
    remove_nullspace(candidate);
    Measurement current = judge_.measure_first(candidate, cycle_.residual);
    if (!current.finite) kernels_.require_finite(x.data(), "the initial guess");
    if (current.finite && (cycle_.matrix.nullspace() || cycle_.matrix.penalty_rows()))
      kernels_.copy(x.data(), candidate.data());
    report_.initial_relative_residual = judge_.relative(current);
    if (control_.history) report_.history.push_back(report_.initial_relative_residual);

    pace_.record(0, current.workable);

    std::optional<Status> failure;
    if (!current.finite) failure = Status::not_finite;
    while (!failure && !judge_.accepts(current) && report_.iterations < control_.max_iterations) {
      if (current.workable == 0) {
        failure = Status::stagnated;
        break;
      }
      best_ = smaller(best_, current.workable);
      if (last_outcome_ == Outcome::reached) judge_.become_careful();
      const double scale = normalizer(current.workable);
      const Sample end = run_cycle(current.workable, scale);
      kernels_.combine(candidate.data(), 1, x.data(), 1 / scale, candidate.data());
      remove_nullspace(candidate);
      const Measurement next = judge_.measure(candidate, cycle_.residual);
      failure = diagnose(end, current, next);
      if (next.finite && (!failure || next.workable < current.workable || judge_.accepts(next))) {
        kernels_.copy(x.data(), candidate.data());
        current = next;
      }
    }

    report_.status = judge_.accepts(current) ? Status::converged : failure.value_or(Status::iteration_limit);
    report_.residual = current.whole;
    report_.relative_residual = judge_.relative(current);
    if (control_.history) report_.history.back() = report_.relative_residual;
  }

 private:
  void remove_nullspace(Vector<Scalar>& x) const {
    if (cycle_.matrix.nullspace()) cycle_.matrix.nullspace().right->remove_from(x.data());
  }

  /// Runs steps on the residual, whose norm is given, until the device halts them or their number is up.
  Sample run_cycle(double norm, double scale) {
    // A cycle that makes up for the drift of the last aims lower. No recurrence is believed below rounding.
    const double aim = last_outcome_ == Outcome::reached ? 0.5 : 1;
    workspace_.monitor.start(scale * larger(aim * judge_.target(), epsilon<Scalar> * norm),
                             scale * best_ / epsilon<Scalar>);
    kernels_.scale(cycle_.residual.data(), scale, cycle_.residual.data());
    kernels_.fill(cycle_.correction.data(), 0);
    Method<Scalar>& method = *workspace_.method;
    method.start(cycle_, scale * norm);

    const int done = report_.iterations;
    const auto limit = [&] {
      return std::min({method.longest_cycle(), control_.max_iterations - done, pace_.deadline() - done});
    };
    Sample last;
    for (int launched = 0; last.outcome == Outcome::running && last.steps < limit();) {
      // Keeping one step queued beyond the awaited one means that the device never idles.
      for (; launched < limit() && launched <= last.steps + (runs_ahead_ ? 1 : 0); ++launched) {
        const HaltScope halt(cycle_.matrix.context(), &cycle_.progress->halt);
        method.step(cycle_, launched);
        workspace_.monitor.mark(launched);
      }
      const Sample sample = workspace_.monitor.await(last.steps);
      if (sample.steps > last.steps) count_step(sample.norm / scale);
      last = sample;
    }
    method.finish(cycle_, last.steps);
    last_outcome_ = last.outcome;
    return last;
  }

  void count_step(double norm) {
    const double relative_residual = judge_.relative(norm);
    pace_.record(++report_.iterations, norm);
    if (control_.history) report_.history.push_back(relative_residual);
    if (control_.callback) control_.callback(report_.iterations, relative_residual);
  }

  /// Why no further cycle should follow one that led from `before` to `after`, if there is a reason.
  std::optional<Status> diagnose(const Sample& end, const Measurement& before, const Measurement& after) {
    if (end.outcome == Outcome::not_finite || !after.finite) return Status::not_finite;
    if (end.outcome == Outcome::indefinite) return Status::indefinite;
    if (end.outcome == Outcome::diverged || end.steps == 0) return Status::breakdown;
    if (end.outcome == Outcome::running && report_.iterations == control_.max_iterations) return std::nullopt;
    report_.ran_out_of_patience = report_.iterations == pace_.deadline() && !judge_.accepts(after);
    if (report_.ran_out_of_patience) return Status::stagnated;

    // A restart can mend a breakdown even from a worse iterate. Otherwise it would only repeat itself.
    const bool broke_down = end.outcome == Outcome::breakdown;
    if (!broke_down && after.workable >= before.workable * (1 - 1e-9)) return Status::stagnated;
    if (end.outcome == Outcome::running) return std::nullopt;
    strikes_ = after.workable <= best_ / 2 ? 0 : strikes_ + 1;
    if (strikes_ < most_strikes) return std::nullopt;
    return broke_down ? Status::breakdown : Status::stagnated;
  }

  Workspace& workspace_;
  Cycle<Scalar> cycle_;
  VectorKernels<Scalar> kernels_;
  Judge<Scalar>& judge_;
  const Control& control_;
  Report& report_;
  Pace pace_;
  bool runs_ahead_;
  Outcome last_outcome_ = Outcome::running;
  double best_ = DBL_MAX;  ///< The lowest residual that a cycle has started from.
  int strikes_ = 0;
};

template <class Scalar>
Iteration<Scalar>::Iteration(std::string name, const Control& settings, MakeMethod make_method)
    : control(checked(settings)), name_(std::move(name)), make_method_(std::move(make_method)) {}

template <class Scalar>
Iteration<Scalar>::~Iteration() = default;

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
  preconditioner.prepare();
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
      if (workspace_ && workspace_->residual.partition() == partition && workspace_->residual.context() == context)
        return;
      workspace_.reset();
      workspace_ = std::make_unique<Workspace>(partition, make_method_);
    });
    PenaltyScaling<Scalar> scaling(matrix);
    const bool scales = report.preconditioner == "none" && matrix.penalty_rows();
    Run(*workspace_, matrix, scales ? scaling : preconditioner, judge, settings, report).solve(x);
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
