// The automatic choice: what to try first, and what after a failure. It knows no kernels.
#pragma once

#include <kola/base/index.hpp>
#include <kola/krylov/report.hpp>
#include <kola/solver/options.hpp>
#include <optional>
#include <string>

namespace kola::detail {

/// What the choice looks at.
struct MatrixTraits {
  bool has_zero_diagonal = false;
  bool may_be_definite = false;  ///< Symmetric, with a diagonal of one sign.
  GlobalIndex rows = 0;
  bool has_near_nullspace = false;

  /// Shares of the rows, as RowSumFacts counts them.
  double anchored = 1;
  double unruly = 0;
};

/// A method and a preconditioner, neither of them `automatic`.
struct Plan {
  SolverKind solver = SolverKind::cg;
  PreconditionerKind preconditioner = PreconditionerKind::none;
  bool full_precision = false;  ///< Overrides the options.
  std::string reason;           ///< For the report. Empty if the user chose everything.

  /// As in Control, for a plan that should give way early to the next.
  int patience = 0;
};

Plan first_plan(const Options& options, const MatrixTraits& traits);

/// A plan whose preconditioner is simpler, for when this one's cannot be set up. None if the user named it.
std::optional<Plan> plan_after_setup_error(const Options& options, const Plan& failed, const std::string& message);

/// A sturdier plan, which never replaces what the user named. `narrowed` says that the preconditioner was `float`.
std::optional<Plan> plan_after_failure(const Options& options, const Plan& failed, bool narrowed, const Report& report);

}  // namespace kola::detail
