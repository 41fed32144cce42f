// The automatic choice: what to try first, and what after a failure. It knows no kernels.
#pragma once

#include <kola/base/error.hpp>
#include <kola/krylov/report.hpp>
#include <optional>

#include "solver/budget.hpp"
#include "solver/plan.hpp"

namespace kola::detail {

/// The plans for one matrix, from the likely fastest to the sturdiest. None replaces what the user named. The direct
/// solve comes last, or as soon as the budget rules out the next plan.
class Ladder {
 public:
  Ladder() = default;
  Ladder(const Options& options, const MatrixTraits& traits, Budget budget = {});

  const Plan& first() const { return first_; }

  /// Unlimited, unless the direct solve may follow.
  Budget& budget() { return budget_; }

  /// Leaves only the direct solve, whose factors make later solves cheap.
  void settle_on_direct();

  /// For when the preconditioner of `failed` cannot be set up.
  std::optional<Plan> after_setup_error(const Plan& failed, const Wordings& message);

  /// `was_narrowed` says whether its preconditioner was `float`.
  std::optional<Plan> after_failure(const Plan& failed, const Report& report, bool was_narrowed);

 private:
  std::vector<Plan>::const_iterator after(const Plan& plan) const;

  /// Drops the direct solve, and returns the plan that gave way to it.
  std::optional<Plan> without_direct();

  /// The plan, or else the direct solve if that is expected to be quicker.
  Plan or_direct(const Plan& plan);

  std::vector<Plan> plans_;
  Plan first_;
  Budget budget_;
  std::optional<Plan> skipped_;  ///< What the direct solve went before, and to which it falls back.
  std::optional<Plan> spare_;    ///< For when no other can be set up.
};

}  // namespace kola::detail
