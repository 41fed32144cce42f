// The Krylov iterations of one cycle: the host launches them, and reads each one's result from the device.
#pragma once

#include <kola/krylov/control.hpp>
#include <optional>

#include "krylov/method.hpp"

namespace kola::detail {

/// The events, pinned memory and graph of a solver. They are small but not from the arena, and so outlast a Workspace.
struct LaunchState {
  explicit LaunchState(const Context& owner) : context(owner), monitor(owner) {}

  Context context;
  ProgressMonitor monitor;
  Replay replay;
};

template <class Scalar>
struct Workspace {
  /// The method runs on the whole system, or on the smaller system of a Reduction.
  Workspace(const Partition& whole, const Partition& iterated, const MakeMethod<Scalar>& make_method)
      : residual(whole),
        correction(whole),
        floors(whole.context(), whole.locally_owned_size()),
        method(make_method(iterated)) {
    if (iterated == whole) return;
    reduced_residual.emplace(iterated);
    reduced_correction.emplace(iterated);
  }

  bool fits(const Partition& whole, const Partition& iterated) const {
    return residual.partition() == whole && residual.context() == whole.context() &&
           (reduced_residual ? *reduced_residual : residual).partition() == iterated;
  }

  WorkVector<Scalar> residual;
  WorkVector<Scalar> correction;  ///< Between cycles, the candidate for x.
  Array<double> floors;           ///< Of the rows of the residual that was last computed.
  std::optional<WorkVector<Scalar>> reduced_residual, reduced_correction;
  std::unique_ptr<Method<Scalar>> method;
};

/// Runs the Method on A e = r. The caller may pause it, inspect e and resume.
template <class Scalar>
class InnerIteration {
 public:
  InnerIteration(Workspace<Scalar>& workspace, LaunchState& launch_state, Operator<Scalar>& matrix,
                 Operator<Scalar>& preconditioner, Reduction<Scalar>* reduction, bool graphs)
      : workspace_(workspace),
        monitor_(launch_state.monitor),
        reduction_(reduction),
        cycle_{reduction != nullptr ? reduction->matrix() : matrix,
               reduction != nullptr ? reduction->preconditioner() : preconditioner,
               reduction != nullptr ? *workspace.reduced_residual : workspace.residual,
               reduction != nullptr ? *workspace.reduced_correction : workspace.correction,
               launch_state.monitor.progress(),
               launch_state.replay},
        runs_ahead_(on_gpu && matrix.ranks().size() == 1 && matrix.can_replay() && preconditioner.can_replay()) {
    launch_state.replay.reset(runs_ahead_ && graphs);
  }

  /// Begins a cycle on a residual of this norm. The device halts it at the `target` or above the `ceiling`.
  void start(double norm, double target, double ceiling) {
    scale_ = normalizer(norm);
    launched_ = 0;
    last_ = {};
    monitor_.start(scale_ * target, scale_ * ceiling);
    Scalar* r = workspace_.residual.data();
    VectorKernels<Scalar>(workspace_.residual.partition()).scale(r, scale_, r);
    const VectorKernels<Scalar> kernels(cycle_.matrix.range());
    kernels.fill(cycle_.correction.data(), 0);
    norm *= scale_;
    if (reduction_ != nullptr) {
      reduction_->restrict_load(cycle_.residual.data(), r);
      norm = kernels.norm(cycle_.residual.data());
      if (norm <= scale_ * target)
        last_ = {Outcome::reached_target, 1, norm};  // the elimination counts as the one step
    }
    if (last_.steps == 0) workspace_.method->start(cycle_, norm);
  }

  /// Runs until the device halts, or more() says that no further step may follow. Calls count(norm) after each. A step
  /// may be under way by then, and is completed too.
  template <class More, class Count>
  void run(const More& more, const Count& count) {
    if (last_.outcome == Outcome::reached_target && launched_ == 0) {
      count(last().norm);
    } else {
      launch_and_await(more, count);
      workspace_.method->update_correction(cycle_, last_.steps);
    }
    if (reduction_ != nullptr)
      reduction_->extend_answer(workspace_.correction.data(), cycle_.correction.data(), workspace_.residual.data());
  }

  /// How the last step went, in the units of the residual.
  StepResult last() const { return {last_.outcome, last_.steps, last_.norm / scale_}; }

  /// Whether the method could take another step.
  bool can_continue() const {
    return last_.outcome == Outcome::running && last_.steps < workspace_.method->longest_cycle();
  }

  /// The workspace's correction is the true one times this power of two.
  double scale() const { return scale_; }

 private:
  template <class More, class Count>
  void launch_and_await(const More& more, const Count& count) {
    Method<Scalar>& method = *workspace_.method;
    while (last_.outcome == Outcome::running) {
      // Keeping one step queued beyond the awaited one means that the device never idles.
      const int most = smaller(method.longest_cycle(), last_.steps + smaller(more(), runs_ahead_ ? 2 : 1));
      for (; launched_ < most; ++launched_) {
        const HaltScope halt(cycle_.matrix.context(), &cycle_.progress->halt);
        method.step(cycle_, launched_);
        monitor_.mark(launched_);
      }
      if (launched_ == last_.steps) return;
      const StepResult result = monitor_.await(last_.steps);
      const bool is_complete = result.steps > last_.steps;
      last_ = result;
      if (is_complete) count(last().norm);
    }
  }

  Workspace<Scalar>& workspace_;
  ProgressMonitor& monitor_;
  Reduction<Scalar>* reduction_;
  Cycle<Scalar> cycle_;
  bool runs_ahead_;
  double scale_ = 1;
  int launched_ = 0;
  StepResult last_;
};

}  // namespace kola::detail
