// -ksp_type kola: the whole solve, under PETSc's tolerances, monitors and converged reasons.
#include <algorithm>
#include <climits>

#include "interop/petsc/callback_solver.hpp"
#include "interop/petsc/columns.hpp"
#include "interop/petsc/types.hpp"

namespace kola::petsc {
namespace {

struct Method {
  Settings settings;
  Ranks ranks;  ///< Of its CallbackSolvers.
  std::string last_report;
};

Method& method_of(KSP ksp) { return *static_cast<Method*>(ksp->data); }

/// Tells PETSc's monitors of each iteration once the next is done, so that the last gets the recomputed residual.
struct Monitor {
  static int hear(void* self, int iteration, double relative_residual) {
    auto& monitor = *static_cast<Monitor*>(self);
    PetscCall(monitor.tell(iteration - 1, monitor.latest));
    monitor.latest = relative_residual * monitor.reference;
    return 0;
  }

  PetscErrorCode tell(int iteration, double residual) const {
    ksp->its = iteration;
    ksp->rnorm = static_cast<PetscReal>(residual);
    PetscCall(KSPLogResidualHistory(ksp, ksp->rnorm));
    return KSPMonitor(ksp, iteration, ksp->rnorm);
  }

  KSP ksp;
  double reference;
  double latest;
};

bool refers_to_initial_residual(KSP ksp) {
  return ksp->converged == KSPConvergedDefault && static_cast<KSPConvergedDefaultCtx*>(ksp->cnvP)->initialrtol;
}

/// Those of Kola's options that PETSc has too. What the user gave under -kola_ comes first.
Settings tolerances_of(KSP ksp) {
  using detail::binding::text_of;
  const bool has_no_test = ksp->converged == KSPConvergedSkip;
  Settings settings = {{"rtol", text_of(has_no_test ? 0 : ksp->rtol)},
                       {"atol", text_of(has_no_test ? 0 : ksp->abstol)},
                       {"max_iterations", std::to_string(std::min<PetscInt>(ksp->max_it, INT_MAX))},
                       {"reference", refers_to_initial_residual(ksp) ? "initial_residual" : "rhs"}};
  for (const auto& given : method_of(ksp).settings) settings.erase(given.first);
  return settings;
}

KSPConvergedReason reason_of(KSP ksp, const kola_report& report) {
  const std::string cause = report.cause;
  if (report.verdict == KOLA_CONVERGED) return report.residual < ksp->abstol ? KSP_CONVERGED_ATOL : KSP_CONVERGED_RTOL;
  if (report.verdict == KOLA_NOT_FINITE) return KSP_DIVERGED_NANORINF;
  if (ksp->converged == KSPConvergedSkip && (report.verdict == KOLA_ITERATION_LIMIT || cause == "rounding"))
    return KSP_CONVERGED_ITS;
  if (cause == "diverged" || report.residual >= ksp->divtol * ksp->rnorm0) return KSP_DIVERGED_DTOL;
  if (cause == "singular") return KSP_DIVERGED_NULL;
  if (report.verdict == KOLA_INDEFINITE) return KSP_DIVERGED_INDEFINITE_MAT;
  return report.verdict == KOLA_ITERATION_LIMIT ? KSP_DIVERGED_ITS : KSP_DIVERGED_BREAKDOWN;
}

PetscErrorCode measure_start(KSP ksp, Mat A, PetscReal& rhs_norm) {
  PetscCall(VecNorm(ksp->vec_rhs, NORM_2, &rhs_norm));
  ksp->rnorm0 = rhs_norm;
  if (ksp->guess_zero) return success;
  Vec residual = nullptr;
  PetscCall(VecDuplicate(ksp->vec_rhs, &residual));
  PetscCall(KSP_MatMult(ksp, A, ksp->vec_sol, residual));
  PetscCall(VecAXPY(residual, -1, ksp->vec_rhs));
  PetscCall(VecNorm(residual, NORM_2, &ksp->rnorm0));
  return VecDestroy(&residual);
}

PetscErrorCode run(KSP ksp, kola_solver* solver, bool transposes, double rhs_norm) {
  Monitor monitor{ksp, refers_to_initial_residual(ksp) ? ksp->rnorm0 : rhs_norm, ksp->rnorm0};
  PetscCall(apply_settings(solver, tolerances_of(ksp)));
  PetscCall(checked(kola_solver_set_monitor(solver, Monitor::hear, &monitor)));
  PetscCall(with_arrays(ksp->vec_sol, ksp->vec_rhs, [&](kola_array x, kola_array b) {
    return transposes ? kola_solver_solve_transposed(solver, x, b) : kola_solver_solve(solver, x, b);
  }));
  kola_report report;
  PetscCall(checked(kola_solver_report(solver, &report, sizeof report)));
  method_of(ksp).last_report = report.text;
  PetscCall(PetscInfo(ksp, "%s\n", report.text));
  PetscCall(KSP_RemoveNullSpace(ksp, ksp->vec_sol));
  ksp->reason = reason_of(ksp, report);
  return monitor.tell(report.iterations, report.residual);
}

PetscErrorCode solve(KSP ksp) {
  Mat A = nullptr;
  PetscReal rhs_norm = 0;
  PCFailedReason failure = PC_NOERROR;
  PetscCall(KSPGetOperators(ksp, &A, nullptr));
  PetscCall(PCSetUp(ksp->pc));  // KSPSetUp overlooks new values unless KSPSetOperators was called again
  PetscCall(PCGetFailedReason(ksp->pc, &failure));
  PetscCall(measure_start(ksp, A, rhs_norm));
  ksp->its = 0;
  if (failure != PC_NOERROR || PetscIsInfOrNanReal(ksp->rnorm0)) {
    ksp->reason = failure != PC_NOERROR ? KSP_DIVERGED_PC_FAILED : KSP_DIVERGED_NANORINF;
    return success;
  }
  if (System* system = system_of(ksp->pc); system != nullptr && system->holds(A)) {
    PetscCall(system->take_null_space(A));
    PetscCall(apply_settings(system->solver(), method_of(ksp).settings));
    return run(ksp, system->solver(), ksp->transpose_solve, rhs_norm);
  }
  CallbackSolver own(ksp);
  PetscCall(own.set_up(method_of(ksp).ranks, method_of(ksp).settings));
  return run(ksp, own.solver(), false, rhs_norm);
}

/// The reason is that of the first column that fails, if one does.
PetscErrorCode solve_in_turn(KSP ksp, Mat B, Mat X) {
  PetscInt columns = 0;
  KSPConvergedReason failure = KSP_CONVERGED_ITERATING;
  PetscCall(MatGetSize(B, nullptr, &columns));
  for (PetscInt c = 0; c < columns; ++c) {
    Vec b = nullptr, x = nullptr;
    PetscCall(MatDenseGetColumnVecRead(B, c, &b));
    PetscCall(MatDenseGetColumnVec(X, c, &x));
    PetscCall((ksp->transpose_solve ? KSPSolveTranspose : KSPSolve)(ksp, b, x));
    if (failure == KSP_CONVERGED_ITERATING && ksp->reason < 0) failure = ksp->reason;
    PetscCall(MatDenseRestoreColumnVec(X, c, &x));
    PetscCall(MatDenseRestoreColumnVecRead(B, c, &b));
  }
  if (failure != KSP_CONVERGED_ITERATING) ksp->reason = failure;
  return success;
}

PetscErrorCode solve_many(KSP ksp, Mat B, Mat X) {
  Mat A = nullptr;
  PetscInt columns = 0;
  PetscReal size = 0;
  PetscCall(KSPGetOperators(ksp, &A, nullptr));
  PetscCall(PCSetUp(ksp->pc));
  PetscCall(MatGetSize(B, nullptr, &columns));
  PetscCall(MatNorm(B, NORM_FROBENIUS, &size));
  System* system = system_of(ksp->pc);
  if (system == nullptr || !system->holds(A) || ksp->transpose_solve || ksp->numbermonitors > 0 || columns < 2 ||
      PetscIsInfOrNanReal(size))
    return solve_in_turn(ksp, B, X);
  std::vector<PetscScalar> b, x;
  PetscCall(read_columns(B, b));
  PetscCall(read_columns(X, x));
  PetscCall(system->take_null_space(A));
  for (const Settings& settings : {method_of(ksp).settings, tolerances_of(ksp)})
    PetscCall(apply_settings(system->solver(), settings));
  PetscCall(checked(kola_solver_set_monitor(system->solver(), nullptr, nullptr)));
  const auto entries = static_cast<std::int64_t>(b.size());
  PetscCall(checked(kola_solver_solve_many(system->solver(), static_cast<int>(columns), scalars(x.data(), entries),
                                           scalars(b.data(), entries))));
  kola_report worst;
  PetscCall(checked(kola_solver_report(system->solver(), &worst, sizeof worst)));
  method_of(ksp).last_report = worst.text;
  ksp->its = worst.iterations;
  ksp->rnorm = static_cast<PetscReal>(worst.residual);
  ksp->rnorm0 = size;
  ksp->reason = reason_of(ksp, worst);
  return write_columns(X, x);
}

/// The type of `Items` depends on PETSc's version.
template <class Items>
PetscErrorCode read_ksp_options(KSP ksp, Items /*items*/) {
  if (System* system = system_of(ksp->pc)) PetscCall(read_settings(object(ksp), system->settings));
  return read_settings(object(ksp), method_of(ksp).settings);
}

/// The iterates stay inside Kola, so a monitor sees the guess until the solve is over.
PetscErrorCode build_solution(KSP ksp, Vec given, Vec* built) {
  if (built != nullptr) *built = given != nullptr ? given : ksp->vec_sol;
  return given != nullptr ? VecCopy(ksp->vec_sol, given) : success;
}

PetscErrorCode view_ksp(KSP ksp, PetscViewer viewer) { return print(viewer, method_of(ksp).last_report); }

PetscErrorCode destroy_ksp(KSP ksp) {
  delete &method_of(ksp);
  ksp->data = nullptr;
  return success;
}

/// PETSc has given the PC its default type by now, so only the options show whether the user chose one.
PetscErrorCode take_over_pc(KSP ksp) {
  PC pc = nullptr;
  PetscBool is_named = PETSC_FALSE;
  PetscCall(KSPGetPC(ksp, &pc));
  PetscCall(PetscOptionsHasName(object(pc)->options, object(pc)->prefix, "-pc_type", &is_named));
  return is_named ? success : PCSetType(pc, type_name);
}

}  // namespace

PetscErrorCode create_ksp(KSP ksp) {
  ksp->data = new Method;
  ksp->ops->setup = [](KSP) { return success; };
  ksp->ops->solve = solve;
  ksp->ops->matsolve = solve_many;
  ksp->ops->setfromoptions = read_ksp_options;
  ksp->ops->buildsolution = build_solution;
  ksp->ops->buildresidual = KSPBuildResidualDefault;
  ksp->ops->view = view_ksp;
  ksp->ops->destroy = destroy_ksp;
  for (const PCSide side : {PC_LEFT, PC_RIGHT}) {
    PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_UNPRECONDITIONED, side, side == PC_LEFT ? 3 : 2));
    PetscCall(KSPSetSupportedNorm(ksp, KSP_NORM_NONE, side, 1));
  }
  return take_over_pc(ksp);
}

}  // namespace kola::petsc
