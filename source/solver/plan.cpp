#include "solver/plan.hpp"

#include <kola/base/error.hpp>

namespace kola::detail {
namespace {

/// Below this, a hierarchy would be little more than its exact coarsest solve.
constexpr GlobalIndex fewest_rows_for_multigrid = 200;

/// Without CG, multigrid that gains more slowly than this is likely to lose to ILU, or to diverge.
constexpr int patience_with_multigrid = 12;

/// Where most rows sum to zero, smooth errors cost no energy, and one level needs iterations in proportion to the
/// mesh's width. Where most are anchored, as by a mass term, it needs few.
bool suits_multigrid(const MatrixTraits& traits) {
  if (traits.rows < fewest_rows_for_multigrid) return false;
  return traits.has_near_nullspace || (traits.anchored < 0.5 && (traits.may_be_definite || traits.unruly < 0.01));
}

PreconditionerKind one_level(SolverKind solver) {
  return solver == SolverKind::cg ? PreconditionerKind::ic : PreconditionerKind::ilu;
}

std::string describe(const Plan& plan) {
  Options named;
  named.solver = plan.solver;
  named.preconditioner = plan.preconditioner;
  return join(named.get("solver"), " with preconditioner ", named.get("preconditioner"));
}

SolverKind choose_solver(const Options& options, const MatrixTraits& traits) {
  if (options.solver != SolverKind::automatic) return options.solver;
  if (traits.has_zero_diagonal) return SolverKind::gmres;
  return traits.may_be_definite && options.preconditioner != PreconditionerKind::ilu ? SolverKind::cg
                                                                                     : SolverKind::bicgstab;
}

PreconditionerKind choose_preconditioner(const Options& options, const MatrixTraits& traits) {
  if (options.preconditioner != PreconditionerKind::automatic) return options.preconditioner;
  if (traits.has_zero_diagonal) return PreconditionerKind::none;
  if (options.solver == SolverKind::cg && !traits.may_be_definite) return PreconditionerKind::jacobi;
  if (suits_multigrid(traits)) return PreconditionerKind::amg;
  return traits.may_be_definite ? PreconditionerKind::ic : PreconditionerKind::ilu;
}

}  // namespace

Plan first_plan(const Options& options, const MatrixTraits& traits) {
  Plan plan{choose_solver(options, traits), choose_preconditioner(options, traits), false, ""};
  if (options.solver == SolverKind::automatic || options.preconditioner == PreconditionerKind::automatic) {
    const char* because = traits.has_zero_diagonal ? "has zeros on its diagonal"
                          : traits.may_be_definite ? "is symmetric, with a diagonal of one sign"
                                                   : "is not symmetric and definite";
    plan.reason = join("auto chose ", describe(plan), ": the matrix ", because, ".");
  }
  if (options.preconditioner == PreconditionerKind::automatic && plan.preconditioner == PreconditionerKind::amg) {
    plan.reason += traits.has_near_nullspace ? " It has a near-nullspace." : " Most of its rows sum to nearly zero.";
    if (plan.solver != SolverKind::cg) plan.patience = patience_with_multigrid;
  }
  return plan;
}

std::optional<Plan> plan_after_setup_error(const Options& options, const Plan& failed, const std::string& message) {
  if (options.preconditioner != PreconditionerKind::automatic) return std::nullopt;
  Plan plan = failed;
  plan.preconditioner = failed.preconditioner == PreconditionerKind::amg      ? one_level(failed.solver)
                        : failed.preconditioner == PreconditionerKind::jacobi ? PreconditionerKind::none
                                                                              : PreconditionerKind::jacobi;
  plan.patience = 0;
  plan.reason = join(failed.reason, " It went on to ", describe(plan), " after this: ", message);
  return plan;
}

std::optional<Plan> plan_after_failure(const Options& options, const Plan& failed, bool narrowed,
                                       const Report& report) {
  if (report.converged() || report.status == Status::iteration_limit) return std::nullopt;
  const std::string ended =
      join(describe(failed), " ended as ", to_string(report.status), " after ", report.iterations, " iterations");
  Plan plan = failed;
  if (narrowed && failed.patience == 0) {
    plan.full_precision = true;
    plan.reason = join(ended, ", so its preconditioner was rebuilt in double.");
    return plan;
  }
  // When CG stagnates with no limit on its patience, rounding is the cause, and no other method would do better.
  const bool at_rounding =
      failed.solver == SolverKind::cg && report.status == Status::stagnated && options.control.patience == 0;
  if (at_rounding) return std::nullopt;
  const bool may_change = options.preconditioner == PreconditionerKind::automatic;
  plan.patience = 0;
  if (may_change && failed.preconditioner == PreconditionerKind::amg) {
    plan.preconditioner = one_level(failed.solver);
  } else {
    if (options.solver != SolverKind::automatic || failed.solver == SolverKind::gmres) return std::nullopt;
    plan.solver = SolverKind::gmres;
    plan.full_precision = true;
    if (may_change && failed.preconditioner == PreconditionerKind::ic) plan.preconditioner = PreconditionerKind::ilu;
  }
  plan.reason = join(ended, ", so auto went on to ", describe(plan), ".");
  return plan;
}

}  // namespace kola::detail
