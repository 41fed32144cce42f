#include "solver/ladder.hpp"

#include <algorithm>

#include "base/wordings.hpp"
#include "solver/descriptors.hpp"
#include "solver/options.hpp"

namespace kola::detail {
namespace {

std::string describe(const Plan& plan) {
  if (plan.solver == SolverKind::direct) return "the direct solve";
  return join(solver_kinds().format(plan.solver), " with preconditioner ", properties_of(plan.preconditioner).key,
              plan.is_generous     ? " and more fill"
              : plan.restarts_late ? " and late restarts"
                                   : "");
}

const char* deciding_trait(const Plan& plan, const MatrixTraits& traits) {
  if (plan.preconditioner == PreconditionerKind::constraints) return "has Lagrange multipliers";
  if (properties_of(plan.preconditioner).needs_fields && traits.has_two_fields)
    return "has the two fields of a saddle point";
  if (traits.has_zero_diagonal) return "has zeros on its diagonal";
  if (traits.may_be_definite) return "is symmetric, with a diagonal of one sign";
  if (traits.is_complex_symmetric) return "is complex symmetric, which is not Hermitian";
  return "is not symmetric and definite";
}

std::string first_reason(const Plan& plan, const MatrixTraits& traits, bool chose_preconditioner) {
  if (plan.solver == SolverKind::direct) return "auto chose the direct solve, which it expected to be the quickest.";
  const char* for_multigrid = traits.has_auxiliary_spaces  ? " It has edge or face elements."
                              : traits.has_near_nullspace  ? " It has a near-nullspace."
                              : traits.has_low_order_space ? " Its basis has a part of low order."
                                                           : " Most of its rows sum to nearly zero.";
  return join("auto chose ", describe(plan), ": the matrix ", deciding_trait(plan, traits), ".",
              chose_preconditioner && is_multilevel(plan) ? for_multigrid : "");
}

/// The signs of an edge's couplings follow the arbitrary orientations of the others. A small matrix needs no help.
const char* advice_on_hints(const MatrixTraits& traits) {
  constexpr GlobalIndex fewest_rows = 2000;
  const bool resembles_edges = (traits.may_be_definite || traits.is_complex_symmetric) &&
                               traits.with_both_signs > 0.5 && !traits.has_two_fields && !suits_multigrid(traits);
  if (!resembles_edges || traits.has_auxiliary_spaces || traits.rows < fewest_rows) return "";
  return " If its unknowns are edges or faces, give the discrete gradient and the vertices' coordinates, and for faces "
         "the curl.";
}

/// The first sentence of an error gives its cause. What follows is advice for a caller who named the preconditioner.
std::string without_advice(const std::string& message) {
  const std::size_t end = message.find(". ");
  return end == std::string::npos ? message : message.substr(0, end + 1);
}

}  // namespace

Ladder::Ladder(const Options& options, const MatrixTraits& traits, Budget budget)
    : plans_(plans_for(options, traits)), first_(plans_.front()) {
  if (options.solver == SolverKind::direct) return;
  const bool chooses_solver = options.solver == SolverKind::automatic;
  const bool chooses_preconditioner = options.preconditioner == PreconditionerKind::automatic;
  if (plans_.back().solver == SolverKind::direct) budget_ = std::move(budget);
  if (chooses_preconditioner)
    spare_ = plan_of(chooses_solver ? SolverKind::gmres : options.solver, PreconditionerKind::none);
  first_ = or_direct(first_);
  if (chooses_solver || chooses_preconditioner)
    first_.reason = worded(first_reason(first_, traits, chooses_preconditioner), advice_on_hints(traits));
}

void Ladder::settle_on_direct() {
  first_ = direct_plan();
  first_.reason = worded("auto kept the direct solve, which an earlier solve had gone on to.");
  plans_ = {first_};
  budget_ = {};
  skipped_ = spare_ = std::nullopt;
}

Plan Ladder::or_direct(const Plan& plan) {
  if (plan.solver == SolverKind::direct || !budget_.rules_out(plan.setup_work)) return plan;
  skipped_ = plan;
  return plans_.back();
}

std::optional<Plan> Ladder::without_direct() {
  if (!skipped_) return std::nullopt;
  plans_.pop_back();
  plans_.back().patience = 0;
  budget_ = {};
  return *std::find(plans_.begin(), plans_.end(), *std::exchange(skipped_, std::nullopt));
}

std::vector<Plan>::const_iterator Ladder::after(const Plan& plan) const {
  const auto place = std::find(plans_.begin(), plans_.end(), plan);
  return place == plans_.end() ? place : place + 1;
}

std::optional<Plan> Ladder::after_setup_error(const Plan& failed, const Wordings& message) {
  std::optional<Plan> plan = spare_;
  if (failed.solver == SolverKind::direct) {
    plan = without_direct();
  } else {
    const auto differs = [&failed](const Plan& other) { return other.preconditioner != failed.preconditioner; };
    if (const auto next = std::find_if(after(failed), plans_.cend(), differs); next != plans_.end())
      plan = or_direct(*next);
  }
  if (!plan || *plan == failed) return std::nullopt;
  plan->full_precision = failed.full_precision;
  plan->reason = failed.reason + worded(" It went on to ", describe(*plan), " after this: ") +
                 Wordings{without_advice(message.from_zero), without_advice(message.from_one)};
  return plan;
}

std::optional<Plan> Ladder::after_failure(const Plan& failed, const Report& report, bool was_narrowed) {
  if (report.converged() || report.status == Status::iteration_limit || report.cause == Cause::singular)
    return std::nullopt;
  const std::string ended = join(describe(failed), report.ran_out_of_patience ? " gained too slowly, and" : "",
                                 " ended as ", to_string(report.status), " after ", report.iterations, " iterations");
  if (report.ran_out_of_patience && failed.solver != SolverKind::direct && budget_.is_behind(0)) {
    Plan plan = or_direct(failed);
    plan.reason = worded(ended, ", so auto went on to the direct solve, which it expected to be quicker.");
    return plan;
  }
  if (was_narrowed && !report.ran_out_of_patience && !failed.is_tentative) {
    Plan plan = failed;
    plan.full_precision = true;
    plan.reason = worded(ended, ", so its preconditioner was rebuilt in double.");
    return plan;
  }
  if (report.cause == Cause::rounding) return std::nullopt;

  const auto next = after(failed);
  if (next == plans_.end()) return std::nullopt;
  if (report.ran_out_of_patience && next->solver == SolverKind::direct) skipped_ = failed;
  Plan plan = or_direct(*next);
  plan.full_precision = failed.full_precision;
  plan.reason = worded(ended, ", so auto went on to ", describe(plan), ".");
  return plan;
}

}  // namespace kola::detail
