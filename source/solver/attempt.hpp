#pragma once

#include "krylov/iteration.hpp"
#include "multigrid/amg.hpp"
#include "operator/matrix.hpp"
#include "solver/descriptors.hpp"
#include "solver/plan.hpp"
#include "solver/preconditioners.hpp"
#include "solver/reduced_matrix.hpp"
#include "solver/solver_base.hpp"

namespace kola::detail {

/// A Plan that has been set up.
template <class Scalar>
struct Attempt {
  /// @throws SetupError
  Attempt(const ReducedMatrix<Scalar>& matrix, const Options& options, Plan chosen)
      : plan(std::move(chosen)),
        preconditioner(as_preconditioner(matrix.preconditioner([&](const SparseMatrix<Scalar>& reduced) {
          return make_preconditioner(reduced, plan.apply_to(options));
        }))),
        solver(make_krylov_solver<Scalar>(plan.apply_to(options))) {
    solver.iteration().automatic = {options.solver == SolverKind::automatic,
                                    options.preconditioner == PreconditionerKind::automatic,
                                    plan.solver == SolverKind::direct};
    count_work(matrix.get());
  }

  const HierarchySummary* hierarchy() const { return summary_of(*preconditioner); }

  /// Follows each setup. Collective.
  void count_work(Matrix<Scalar>& matrix) {
    work = preconditioner->work();
    const bool has_basis = plan.solver == SolverKind::gmres || plan.solver == SolverKind::fgmres;
    const double for_vectors = (has_basis ? 30 : 5) * static_cast<double>(matrix.range().size());
    const double for_step = static_cast<double>(matrix.entries()) + work.apply + for_vectors;
    iteration_work = larger((plan.solver == SolverKind::bicgstab ? 2 : 1) * for_step, 1.0);
  }

  Plan plan;
  SharedInverse<Scalar> preconditioner;
  KrylovSolver<Scalar> solver;
  Work work;  ///< Of the preconditioner.
  double iteration_work = 1;
};

}  // namespace kola::detail
