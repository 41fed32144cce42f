#pragma once

#include "krylov/iteration.hpp"
#include "multigrid/amg.hpp"
#include "operator/matrix.hpp"
#include "solver/descriptors.hpp"
#include "solver/plan.hpp"
#include "solver/reduced_matrix.hpp"
#include "solver/solver_base.hpp"
#include "solver/transformed.hpp"

namespace kola::detail {

/// A Plan that has been set up.
template <class Scalar>
struct Attempt {
  /// @throws SetupError
  Attempt(const ReducedMatrix<Scalar>& matrix, const Options& options, Plan chosen)
      : plan(std::move(chosen)),
        preconditioner(as_preconditioner(matrix.preconditioner(
            [&](const SparseMatrix<Scalar>& reduced) { return make_transformed(reduced, plan.apply_to(options)); }))),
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

 private:
  static LinearOperator<Scalar> make_transformed(const SparseMatrix<Scalar>& matrix, const Options& options) {
    if (options.solver == SolverKind::direct) return make_preconditioner(PreconditionerKind::lu, matrix, options);
    const bool needs_own_rows = needs_hermitian(options.solver) || properties_of(options.preconditioner).needs_fields;
    const Transformations wanted{options.equilibrate == true, options.matching == true, options.reorder == true,
                                 needs_own_rows};
    return Transformed<Scalar>::preconditioner(matrix, wanted, [&](const SparseMatrix<Scalar>& transformed) {
      return make_preconditioner(options.preconditioner, transformed, options);
    });
  }
};

}  // namespace kola::detail
