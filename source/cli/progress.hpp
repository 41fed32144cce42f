#pragma once

#include <chrono>
#include <functional>
#include <kola/io/matrix_market.hpp>

namespace kola::cli {

/// A line on standard error that tells how a long task goes, and is wiped when this object dies.
/// Unless standard error is a terminal, its callbacks are empty and cost nothing.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `what` is a literal, such as "the matrix".
  ReadProgress of_reading(const char* what);

  /// For Control::callback.
  std::function<void(int, double)> of_solving();

 private:
  using Clock = std::chrono::steady_clock;

  template <class... Parts>
  void show(const Parts&... parts);

  Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(500);  // a short task shows nothing
  bool visible_ = false;
};

}  // namespace kola::cli
