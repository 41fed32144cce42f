#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace kola::detail {

/// Where each column of a panel stands. Its norms are the methods' estimates, and so give no verdict.
struct PanelProgress {
  enum class State { running, reached_target, interrupted, abandoned };

  struct Column {
    double target = 0;
    std::vector<double> norms;  ///< Before the first step, and after each that it took.
    State state = State::abandoned;
    double milestone = 0;    ///< The last norm that was a tenth of the one before,
    int milestone_step = 0;  ///< and when it came.

    int steps() const { return static_cast<int>(norms.size()) - 1; }
  };

  explicit PanelProgress(int width) : columns(width) {}

  /// A column that is never started takes no part.
  void start(int column, double norm, double target) {
    if (norm > target && std::isfinite(norm)) columns[column] = {target, {norm}, State::running, norm, 0};
  }

  bool is_running(int column) const { return columns[column].state == State::running; }

  bool is_running() const {
    return std::any_of(columns.begin(), columns.end(), [](const Column& c) { return c.state == State::running; });
  }

  void abandon(int column) { columns[column].state = State::abandoned; }

  /// Ends a step, after which each residual is this share of its first.
  void record(const std::vector<double>& shares) {
    double progress = 1;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      Column& column = columns[c];
      if (column.state != State::running) continue;
      const double norm = column.norms.emplace_back(shares[c] * column.norms[0]);
      if (norm <= column.milestone / 10) {
        column.milestone = norm;
        column.milestone_step = column.steps();
      }
      const bool is_stuck = !(shares[c] < largest_growth) || column.steps() - column.milestone_step >= patience;
      column.state = norm <= column.target              ? State::reached_target
                     : is_stuck                         ? State::abandoned
                     : column.steps() == max_iterations ? State::interrupted
                                                        : State::running;
      if (column.state == State::running)
        progress = std::min(progress, std::log(shares[c]) / std::log(column.target / column.norms[0]));
    }
    const State verdict = review && is_running() ? review(progress) : State::running;
    for (Column& column : columns)
      if (column.state == State::running) column.state = verdict;
  }

  static constexpr double largest_growth = 1e6;

  std::vector<Column> columns;
  int max_iterations = 10000;
  int patience = 100;  ///< Steps for a tenfold gain.

  /// If set, it hears which share of its digits the slowest column has gained, and says what becomes of all.
  std::function<State(double progress)> review;
};

}  // namespace kola::detail
