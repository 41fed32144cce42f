#include "krylov/advice.hpp"

namespace kola::detail {
namespace {

/// The next thing to try that neither the caller nor `auto` has.
const char* more_robust_choice(const Report& report, const AutomaticChoices& automatic) {
  if (automatic.is_direct) return "check how the matrix is assembled, as not even its exact factors solve it";
  if (automatic.solver && automatic.preconditioner) return "try solver direct";
  const bool is_gmres = report.solver == "gmres" || report.solver == "fgmres";
  if (!automatic.solver && !is_gmres && report.cause != Cause::slow) return "try solver gmres";
  return automatic.preconditioner ? "try solver auto" : "try a stronger preconditioner, or leave it to auto";
}

const char* what_went_wrong(const Report& report) {
  if (report.cause == Cause::diverged) return "The residual grew instead of falling";
  if (report.cause == Cause::slow) return "The residual has all but stopped falling";
  if (report.status == Status::indefinite)
    return report.solver == "cg" ? "The matrix or the preconditioner is not definite, as CG needs"
                                 : "The preconditioner is not definite, as MINRES needs";
  return "The method broke down, and restarting did not help";
}

}  // namespace

std::string advice(const Report& report, const FailureDetails& details) {
  switch (report.cause) {
    case Cause::singular:
      if (details.has_rhs_in_empty_rows) return "Set b to zero there, or assemble the elements that the row lacks.";
      if (details.declares_nullspace) return "Add that motion to the declared null space, or hold it.";
      if (details.has_extreme_row_scaling)
        return "Add the support that is missing, or soften the penalty in whose rounding it is lost.";
      return "Add the support or the boundary value that is missing, or balance the load.";
    case Cause::rounding:
      if (details.would_pass_by_default)
        return "x is as accurate as rounding allows, so raise rtol above that residual, or leave it at auto.";
      return "The matrix is so nearly singular that rounding leaves x in doubt: look for a part that is barely held, "
             "or for a penalty that is too stiff.";
    case Cause::time_limit:
      return "The time ran out: raise time_limit, or go on from this x.";
    default:
      break;
  }
  if (report.cause == Cause::slow && report.status == Status::iteration_limit)
    return "The iterations ran out: raise max_iterations, or go on from this x.";
  if (report.cause == Cause::unknown && report.status == Status::not_finite)
    return "An operator returned NaN or infinity, or the iteration overflowed: check the operators and their scaling.";
  return join(what_went_wrong(report), ": ", more_robust_choice(report, details.automatic), ".");
}

}  // namespace kola::detail
