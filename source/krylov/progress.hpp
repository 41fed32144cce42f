#pragma once

#include <array>
#include <kola/device/buffer.hpp>
#include <kola/device/event.hpp>

#include "base/scalar_math.hpp"
#include "device/array.hpp"
#include "device/launch.hpp"

namespace kola::detail {

/// Why a cycle of steps ended, or `running` if only the count of steps ended it.
enum class Outcome { running, reached_target, breakdown, least_squares, diverged, indefinite, not_finite };

/// What one step tells the host.
struct StepResult {
  Outcome outcome = Outcome::running;
  int steps = 0;    ///< Completed in this cycle. A step that fails does not count.
  double norm = 0;  ///< The method's estimate of the residual.
};

/// The state of a cycle on the device, where a method's kernels test each step without the host.
struct Progress {
  int halt;  ///< The flag of the cycle's HaltScope.
  int steps;
  double target;        ///< The cycle halts at a residual of this norm or less,
  double ceiling;       ///< and above this one.
  StepResult* results;  ///< Two, in pinned memory. Steps take them in turn, so the host can read one step behind.

  /// Counts a step that left a residual of this norm, and halts if there should be no more.
  KOKKOS_INLINE_FUNCTION void complete_step(double norm, Outcome otherwise = Outcome::running) {
    if (!is_finite(norm)) return fail(Outcome::not_finite);
    const Outcome outcome = norm <= target ? Outcome::reached_target : norm > ceiling ? Outcome::diverged : otherwise;
    results[steps % 2] = {outcome, steps + 1, norm};
    ++steps;
    halt = outcome != Outcome::running ? 1 : 0;
  }

  KOKKOS_INLINE_FUNCTION void fail(Outcome outcome) {
    results[steps % 2] = {outcome, steps, 0};
    halt = 1;
  }
};

/// The host's side of Progress.
class ProgressMonitor {
 public:
  explicit ProgressMonitor(const Context& context)
      : context_(context),
        progress_(context, 1),
        result_memory_(2 * sizeof(StepResult), context, "kola::Solver::samples"),
        results_(reinterpret_cast<StepResult*>(result_memory_.data())) {}

  Progress* progress() const { return progress_.data(); }

  void start(double target, double ceiling) {
    fill(context_, progress_.data(), 1, Progress{/*halt=*/0, /*steps=*/0, target, ceiling, results_});
  }

  /// Records an event behind the launches of a step.
  void mark(int step) { events_[step % 2].record(context_); }

  /// Waits for a marked step. No more than one later step may have been launched.
  StepResult await(int step) const {
    events_[step % 2].synchronize();
    return results_[step % 2];
  }

 private:
  Context context_;
  Array<Progress> progress_;
  Buffer<char, PinnedSpace> result_memory_;  // Kokkos 3 would launch a kernel to destroy a View of structs
  StepResult* results_;
  std::array<Event, 2> events_;
};

}  // namespace kola::detail
