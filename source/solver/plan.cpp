#include "solver/plan.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/work.hpp"
#include "solver/descriptors.hpp"

namespace kola::detail {
namespace {

using Kind = PreconditionerKind;

/// Below this, a hierarchy would be little more than its exact coarsest solve.
constexpr GlobalIndex fewest_rows_for_multigrid = 200;

/// Without CG, multigrid that gains more slowly than this is likely to lose to ILU, or to diverge.
constexpr int patience_with_multigrid = 12;

/// Exact factors that gain more slowly than this have met a singular matrix, or rounding.
constexpr int patience_with_lu = 10;

/// Enough for a Newton step at a Reynolds number of 100.
constexpr int late_restart = 250;

/// ILUT finds its pattern on one host thread, so past these sizes `auto` does not escalate to it.
constexpr GlobalIndex most_entries_for_ilut = 50'000'000;
constexpr GlobalIndex most_entries_for_generous_ilut = 2'000'000;

bool suits_cg(Symmetry symmetry, const MatrixTraits& traits) {
  return traits.may_be_definite && (symmetry == Symmetry::as_matrix || symmetry == Symmetry::always);
}

/// A block's method may be an inner solve, or work in `float`. Plain GMRES would then lose digits in the product that
/// ends its cycle. Convection, or a stiff inclusion, leaves outlying eigenvalues, which each restart would forget.
std::vector<Plan> plans_with_blocks(Kind kind, const MatrixTraits& traits) {
  const Plan usual = plan_of(SolverKind::fgmres, kind);
  Plan late = usual;
  late.restarts_late = true;
  if (!traits.is_hermitian && !traits.is_complex_symmetric) return {late};
  return {usual, late};
}

/// The iterative plans, if the user names nothing.
std::vector<Plan> free_choice(const MatrixTraits& traits) {
  std::vector<Plan> plans;
  const auto add = [&plans](SolverKind solver, Kind kind) { plans.push_back(plan_of(solver, kind)); };
  const auto add_blocks = [&](Kind kind) {
    if (traits.rows < fewest_rows_for_multigrid) return;
    for (const Plan& plan : plans_with_blocks(kind, traits)) plans.push_back(plan);
  };
  if (traits.has_constraints) add_blocks(Kind::constraints);
  if (traits.has_two_fields && !traits.has_dense_complement) add_blocks(Kind::schur);
  const SolverKind with_levels = traits.may_be_definite ? SolverKind::cg : SolverKind::bicgstab;
  if (traits.has_auxiliary_spaces && !traits.has_zero_diagonal && !traits.has_two_fields) {
    add(with_levels, Kind::auxiliary);
  } else if (suits_multigrid(traits) && !traits.has_two_fields) {
    add(with_levels, Kind::amg);
  }
  if (traits.may_be_definite) {
    add(SolverKind::cg, Kind::ic);
    add(SolverKind::minres, Kind::ic);
  } else if (!traits.has_zero_diagonal) {
    add(SolverKind::bicgstab, Kind::ilu);
  }
  if (!traits.has_zero_diagonal) add(SolverKind::gmres, Kind::ilu);
  if (traits.entries <= most_entries_for_ilut || plans.empty()) add(SolverKind::gmres, Kind::ilut);
  if (traits.entries <= most_entries_for_generous_ilut) {
    add(SolverKind::gmres, Kind::ilut);
    plans.back().is_generous = true;
  }
  return plans;
}

std::vector<Plan> plans_with_solver(const Options& options, const MatrixTraits& traits) {
  const SolverKind solver = options.solver;
  std::vector<Plan> plans;
  for (Plan plan : free_choice(traits)) {
    const Symmetry symmetry = symmetry_of(plan.preconditioner, options.inner);
    const bool is_definite =
        suits_cg(symmetry, traits) || (symmetry == Symmetry::for_minres && solver == SolverKind::minres);
    plan.solver = solver;
    plan.restarts_late = false;
    if ((is_definite || !needs_hermitian(solver)) && (plans.empty() || !(plans.back() == plan))) plans.push_back(plan);
  }
  if (!plans.empty()) return plans;
  // Scaling is the one preconditioner that is definite for every matrix.
  plans.push_back(plan_of(solver, Kind::none));
  plans.back().equilibrates = true;
  return plans;
}

std::vector<Plan> plans_with_preconditioner(const Options& options, const MatrixTraits& traits) {
  const Kind kind = options.preconditioner;
  const Symmetry symmetry = symmetry_of(kind, options.inner);
  if (properties_of(kind).needs_fields) return plans_with_blocks(kind, traits);
  if (properties_of(kind).cost == Cost::heavy) return {plan_of(SolverKind::gmres, kind)};
  if (suits_cg(symmetry, traits))
    return {plan_of(SolverKind::cg, kind), plan_of(SolverKind::minres, kind), plan_of(SolverKind::gmres, kind)};
  if (traits.is_hermitian && symmetry == Symmetry::always)
    return {plan_of(SolverKind::minres, kind), plan_of(SolverKind::gmres, kind)};
  if (traits.has_zero_diagonal) return {plan_of(SolverKind::gmres, kind)};
  return {plan_of(SolverKind::bicgstab, kind), plan_of(SolverKind::gmres, kind)};
}

/// Iterations for each tenfold gain. One level needs more as the mesh widens, so multigrid may then take more too.
int patience_of(const Plan& plan, const MatrixTraits& traits) {
  const auto width = static_cast<int>(std::sqrt(static_cast<double>(traits.rows)));
  return plan.is_tentative ? patience_with_multigrid + width / 50 : 100 + width / 2;
}

/// ILUT searches for its pattern on the host. Its figure is pessimistic, as it so often fails where it is needed.
double setup_work_of(const Plan& plan, const MatrixTraits& traits) {
  constexpr double passes_for_two_fields = 100, passes_for_levels = 60, passes_for_one_level = 25;
  constexpr double ilut_seconds_for_an_entry = 2e-6;
  const Properties& properties = properties_of(plan.preconditioner);
  const auto entries = static_cast<double>(traits.entries);
  if (plan.preconditioner == Kind::ilut)
    return (plan.is_generous ? 10 : 1) * ilut_seconds_for_an_entry * work_in_a_second * entries;
  if (properties.needs_fields) return passes_for_two_fields * entries;
  return (is_multilevel(plan) ? passes_for_levels : passes_for_one_level) * entries;
}

// A slow plan gives way only where a later one may be faster. CG gains nothing from another Krylov method, and nor does
// BiCGStab with the same preconditioner.
void limit_early_attempts(std::vector<Plan>& plans, const MatrixTraits& traits, bool chooses_preconditioner) {
  for (auto plan = plans.begin(); plan + 1 != plans.end(); ++plan) {
    const bool may_give_way =
        plan->solver != SolverKind::cg && (chooses_preconditioner || plan->solver == SolverKind::minres);
    if (!may_give_way) continue;
    plan->is_tentative = plan->solver == SolverKind::bicgstab && is_multilevel(*plan);
    plan->patience = patience_of(*plan, traits);
  }
}

}  // namespace

Plan plan_of(SolverKind solver, PreconditionerKind preconditioner) {
  Plan plan;
  plan.solver = solver;
  plan.preconditioner = preconditioner;
  return plan;
}

// Where most rows sum to zero, smooth errors cost no energy, and one level needs iterations in proportion to the
// mesh's width. Where most do not, as under a mass term, it needs few.
bool suits_multigrid(const MatrixTraits& traits) {
  if (traits.rows < fewest_rows_for_multigrid || traits.has_zero_diagonal) return false;
  return traits.has_near_nullspace || traits.has_low_order_space ||
         (traits.with_nonzero_row_sum < 0.5 && (traits.may_be_definite || traits.far_from_diagonal_dominance < 0.01));
}

bool is_multilevel(const Plan& plan) { return properties_of(plan.preconditioner).cost == Cost::multilevel; }

Plan direct_plan() {
  Plan plan = plan_of(SolverKind::direct, Kind::none);
  plan.patience = patience_with_lu;
  return plan;
}

bool Plan::operator==(const Plan& other) const {
  return std::tie(solver, preconditioner, is_generous, restarts_late, equilibrates) ==
         std::tie(other.solver, other.preconditioner, other.is_generous, other.restarts_late, other.equilibrates);
}

Options Plan::apply_to(Options options) const {
  options.solver = solver;
  options.preconditioner = preconditioner;
  for (const auto& [kind, properties] : all_properties()) {
    if (properties.precision == nullptr) continue;
    Precision& own = properties.precision(options);
    if (own == Precision::automatic) own = options.precision;
    if (full_precision || is_generous) own = Precision::full;
  }
  if (is_generous) {
    options.ilut.drop_tolerance /= 1000;
    options.ilut.fill = std::min(10 * options.ilut.fill, 1000.0);
  }
  if (restarts_late && options.gmres.restart == GMRESOptions().restart) options.gmres.restart = late_restart;
  if (options.schur.form == BlockForm::automatic)
    options.schur.form = solver == SolverKind::minres ? BlockForm::diagonal : BlockForm::triangular;
  const bool transforms = properties_of(preconditioner).wants_transformations;
  options.equilibrate = options.equilibrate.value_or(transforms || equilibrates);
  options.matching = options.matching.value_or(transforms);
  options.reorder = options.reorder.value_or(transforms);
  return options;
}

std::vector<Plan> plans_for(const Options& options, const MatrixTraits& traits) {
  check_nesting(options.inner);
  const bool chooses_solver = options.solver == SolverKind::automatic;
  const bool chooses_preconditioner = options.preconditioner == Kind::automatic;
  if (options.solver == SolverKind::direct) {
    if (!chooses_preconditioner && options.preconditioner != Kind::none)
      throw OptionError("the direct solve takes no preconditioner, but ", options.get("preconditioner"), " was named.");
    return {direct_plan()};
  }
  std::vector<Plan> plans = chooses_solver && chooses_preconditioner ? free_choice(traits)
                            : chooses_preconditioner                 ? plans_with_solver(options, traits)
                            : chooses_solver                         ? plans_with_preconditioner(options, traits)
                                             : std::vector{plan_of(options.solver, options.preconditioner)};
  if (chooses_solver && chooses_preconditioner && options.auto_direct && traits.rows <= options.direct.max_rows)
    plans.push_back(direct_plan());
  limit_early_attempts(plans, traits, chooses_preconditioner);
  for (Plan& plan : plans) plan.setup_work = setup_work_of(plan, traits);
  return plans;
}

}  // namespace kola::detail
