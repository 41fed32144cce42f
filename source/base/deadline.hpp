// A caller's time limit or request to stop, which is all that Kola decides by the clock.
#pragma once

#include <algorithm>
#include <functional>
#include <kola/base/error.hpp>
#include <optional>
#include <utility>

#include "base/messages.hpp"
#include "base/stopwatch.hpp"

namespace kola::detail {

class Deadline {
 public:
  /// So many seconds from now, or once `should_stop` says so, or never.
  explicit Deadline(std::optional<double> seconds = std::nullopt, std::function<bool()> should_stop = {})
      : seconds_(seconds), should_stop_(std::move(should_stop)) {}

  bool can_pass() const { return seconds_ || should_stop_; }

  std::optional<double> seconds_left() const {
    if (!seconds_) return std::nullopt;
    return std::max(*seconds_ - stopwatch_.seconds(), 0.0);
  }

  bool has_passed() const { return seconds_left() == 0.0 || (should_stop_ && should_stop_()); }

  /// On any rank. Collective, if it can pass.
  bool has_passed(const Communicator& ranks) const { return can_pass() && on_any_rank(ranks, has_passed()); }

 private:
  std::optional<double> seconds_;
  std::function<bool()> should_stop_;
  Stopwatch stopwatch_;
};

/// While it lives, the setups of this thread that can take long give up at the deadline.
class SetupDeadline {
 public:
  explicit SetupDeadline(const Deadline& deadline) : outer_(std::exchange(of_this_thread(), deadline)) {}
  SetupDeadline(const SetupDeadline&) = delete;
  SetupDeadline& operator=(const SetupDeadline&) = delete;
  ~SetupDeadline() { of_this_thread() = std::move(outer_); }

  static const Deadline& current() { return of_this_thread(); }

  /// Collective, if there is a limit. @throws SetupError
  static void require_time_left(const Communicator& ranks = {}) {
    if (current().has_passed(ranks)) throw SetupError("the time limit passed during the setup.");
  }

 private:
  static Deadline& of_this_thread() {
    thread_local Deadline deadline;
    return deadline;
  }

  Deadline outer_;
};

}  // namespace kola::detail
