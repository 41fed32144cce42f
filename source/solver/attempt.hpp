#pragma once

#include <kola/krylov/solvers.hpp>
#include <kola/multigrid/amg.hpp>
#include <kola/precondition/preconditioners.hpp>

#include "algebra/matrix.hpp"
#include "multigrid/amg.hpp"
#include "solver/plan.hpp"

namespace kola::detail {

/// A Plan that has been set up. A new method or preconditioner gets its case in one of the two switches.
template <class Scalar>
struct Attempt {
  /// @throws SetupError
  Attempt(const SparseMatrix<Scalar>& matrix, const Options& options, Plan chosen)
      : plan(std::move(chosen)), preconditioner(make_preconditioner(matrix, options)), solver(make_solver(options)) {}

  const HierarchySummary* hierarchy() const { return summary_of(preconditioner.action()); }

  /// The work of one iteration, as Work counts it.
  double iteration_work(Matrix<Scalar>& matrix, const Work& work) const {
    return (plan.solver == SolverKind::bicgstab ? 2 : 1) * (static_cast<double>(matrix.entries()) + work.apply);
  }

  Plan plan;
  LinearOperator<Scalar> preconditioner;
  KrylovSolver<Scalar> solver;

 private:
  template <class Settings>
  Settings with_precision(Settings settings, const Options& options) const {
    if (settings.precision == Precision::automatic) settings.precision = options.precision;
    if (plan.full_precision) settings.precision = Precision::full;
    return settings;
  }

  LinearOperator<Scalar> make_preconditioner(const SparseMatrix<Scalar>& matrix, const Options& options) const {
    switch (plan.preconditioner) {
      case PreconditionerKind::jacobi:
        return PreconditionJacobi<Scalar>(matrix, options.jacobi);
      case PreconditionerKind::chebyshev:
        return PreconditionChebyshev<Scalar>(matrix, PreconditionJacobi<Scalar>(matrix, options.jacobi),
                                             options.chebyshev);
      case PreconditionerKind::ic:
        return PreconditionIC<Scalar>(matrix, with_precision(options.ic, options));
      case PreconditionerKind::ilu:
        return PreconditionILU<Scalar>(matrix, with_precision(options.ilu, options));
      case PreconditionerKind::amg:
        return PreconditionAMG<Scalar>(matrix, with_precision(options.amg, options));
      default:
        return LinearOperator<Scalar>::identity(matrix.range());
    }
  }

  KrylovSolver<Scalar> make_solver(const Options& options) const {
    switch (plan.solver) {
      case SolverKind::cg:
        return SolverCG<Scalar>({}, options.cg);
      case SolverKind::bicgstab:
        return SolverBicgstab<Scalar>();
      case SolverKind::fgmres:
        return SolverFGMRES<Scalar>({}, options.gmres);
      default:
        return SolverGMRES<Scalar>({}, options.gmres);
    }
  }
};

}  // namespace kola::detail
