// When to keep, refresh or rebuild the preconditioner of a matrix whose values change. It knows no kernels.
#pragma once

#include <kola/krylov/report.hpp>
#include <optional>

namespace kola::detail {

/// Rents until the rent would have bought: a stale preconditioner is kept until the iterations that it has wasted would
/// have paid for a refresh, and a refreshed one until they would have paid for a rebuild. Waste is measured against the
/// iterations that each tenfold gain took when the preconditioner was new.
class UpkeepPolicy {
 public:
  /// Follows each setup. The prices are in iterations.
  void note_setup(Upkeep done, double refresh_price, double rebuild_price);

  /// Follows a solve, or the part of one since a setup.
  void note_progress(int iterations, double decades, bool was_stale);

  /// For a solve that finds new values.
  Upkeep choose();

  /// How many iterations a solve of at most so many decades gets after `done`, before it goes a step further. None if
  /// there is no further step.
  std::optional<int> allowance(Upkeep done, double decades) const;

  /// The step for a solve that has used up its allowance after `done`.
  Upkeep give_up(Upkeep done);

 private:
  Upkeep renewal() const;

  double refresh_price_ = 0;
  double rebuild_price_ = 0;
  std::optional<double> refreshed_rate_;  ///< Iterations a decade, with numbers that were new.
  std::optional<double> rebuilt_rate_;    ///< The same, with everything new.
  bool is_measured_ = false;              ///< Whether a solve has shown the rate of the last setup.
  double stale_waste_ = 0;
  double structure_waste_ = 0;
  int stale_solves_ = 0;  ///< Since the last setup.
  int pause_ = 0;         ///< Changes for which keeping is not even tried.
  int next_pause_ = 1;
};

}  // namespace kola::detail
