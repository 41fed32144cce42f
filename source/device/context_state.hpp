#pragma once

#include <exception>
#include <kola/device/context.hpp>
#include <kola/device/event.hpp>
#include <memory>
#include <utility>
#include <vector>

#include "device/arena.hpp"

namespace kola::detail {

/// A reduction keeps at most this many partial results, of at most this size.
inline constexpr int most_partials = 2048;
inline constexpr std::size_t largest_result = 128;

/// Room for the numbers of one reduction over ranks. The longest GMRES cycle needs the most.
inline constexpr std::size_t pinned_bytes = 16384;

struct ContextState {
  ContextState(const ExecutionSpace& execution_space, const Communicator& ranks);
  ContextState(const ContextState&) = delete;
  ContextState& operator=(const ContextState&) = delete;
  ~ContextState() = default;

  std::shared_ptr<void> owned_stream;  // before `space`, so that it is destroyed after it
  ExecutionSpace space;
  Communicator communicator;
  Ledger ledger;
  Arena arena{ledger};

  void* partials = nullptr;                 ///< Of the reduction in progress.
  unsigned* finished_blocks = nullptr;      ///< Zero between reductions.
  Kokkos::View<char*, PinnedSpace> result;  ///< Where a reduction leaves its result for the host.

  const int* halt = nullptr;  ///< See HaltScope.
  Event handover;
};

/// While it lives, the context's kernels do nothing once the device has set `*flag`. That lets the host
/// queue an iteration before it knows whether the last one converged. A null flag lifts the rule.
class HaltScope {
 public:
  HaltScope(const Context& context, const int* flag)
      : state_(context.state()), outer_(std::exchange(state_.halt, flag)) {}
  HaltScope(const HaltScope&) = delete;
  HaltScope& operator=(const HaltScope&) = delete;
  ~HaltScope() { state_.halt = outer_; }

 private:
  ContextState& state_;
  const int* outer_;
};

/// Orders the work queued on `context` from now on after the work queued on `other` so far.
void follow(const Context& context, const Context& other);

/// Work queued on `context` while this lives comes after the operands' earlier work, and before their later.
class InOrder {
 public:
  template <class... Contexts>
  explicit InOrder(const Context& context, const Contexts&... operands) : context_(context) {
    (add(operands), ...);
  }
  InOrder(const InOrder&) = delete;
  InOrder& operator=(const InOrder&) = delete;

  ~InOrder() noexcept(false) {  // NOLINT(bugprone-exception-escape): not while another is in flight
    if (std::uncaught_exceptions() > 0) return;
    for (const Context& other : others_) follow(other, context_);
  }

 private:
  void add(const Context& operand) {
    if (operand == context_) return;
    follow(context_, operand);
    others_.push_back(operand);
  }

  Context context_;
  std::vector<Context> others_;
};

}  // namespace kola::detail
