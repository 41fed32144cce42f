#include "solver/plan.hpp"

#include <kola/base/error.hpp>

namespace kola::detail {
namespace {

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
  if (traits.may_be_definite) return PreconditionerKind::ic;
  return options.solver == SolverKind::cg ? PreconditionerKind::jacobi : PreconditionerKind::ilu;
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
  return plan;
}

std::optional<Plan> plan_after_setup_error(const Options& options, const Plan& failed, const std::string& message) {
  if (options.preconditioner != PreconditionerKind::automatic) return std::nullopt;
  Plan plan = failed;
  plan.preconditioner =
      failed.preconditioner == PreconditionerKind::jacobi ? PreconditionerKind::none : PreconditionerKind::jacobi;
  plan.reason = join(failed.reason, " It went on to ", describe(plan), " after this: ", message);
  return plan;
}

std::optional<Plan> plan_after_failure(const Options& options, const Plan& failed, bool narrowed,
                                       const Report& report) {
  if (report.converged() || report.status == Status::iteration_limit) return std::nullopt;
  const std::string ended =
      join(describe(failed), " ended as ", to_string(report.status), " after ", report.iterations, " iterations");
  Plan plan = failed;
  if (narrowed) {
    plan.full_precision = true;
    plan.reason = join(ended, ", so its factors were rebuilt in double.");
    return plan;
  }
  // When CG stagnates, rounding is the cause, and no other method would do better.
  const bool at_rounding = failed.solver == SolverKind::cg && report.status == Status::stagnated;
  if (options.solver != SolverKind::automatic || failed.solver == SolverKind::gmres || at_rounding) return std::nullopt;
  plan.solver = SolverKind::gmres;
  plan.full_precision = true;
  if (options.preconditioner == PreconditionerKind::automatic && failed.preconditioner == PreconditionerKind::ic)
    plan.preconditioner = PreconditionerKind::ilu;
  plan.reason = join(ended, ", so auto went on to ", describe(plan), ".");
  return plan;
}

}  // namespace kola::detail
