#pragma once

#include <kola/krylov/solvers.hpp>
#include <kola/precondition/preconditioners.hpp>

#include "precondition/incomplete.hpp"
#include "solver/plan.hpp"

namespace kola::detail {

/// A Plan that has been set up. A new method or preconditioner gets its case in one of the two switches.
template <class Scalar>
struct Attempt {
  /// @throws SetupError
  Attempt(const SparseMatrix<Scalar>& matrix, const Options& options, Plan chosen)
      : plan(std::move(chosen)),
        factorization(factorization_options(options, plan)),
        preconditioner(make_preconditioner(matrix, options)),
        solver(make_solver(options)) {}

  bool is_narrowed(Matrix<Scalar>& matrix) const {
    return (plan.preconditioner == PreconditionerKind::ic || plan.preconditioner == PreconditionerKind::ilu) &&
           narrows(factorization, matrix);
  }

  Plan plan;
  FactorizationOptions factorization;
  LinearOperator<Scalar> preconditioner;
  KrylovSolver<Scalar> solver;

 private:
  static FactorizationOptions factorization_options(const Options& options, const Plan& chosen) {
    FactorizationOptions settings = chosen.preconditioner == PreconditionerKind::ic ? options.ic : options.ilu;
    if (settings.precision == Precision::automatic) settings.precision = options.precision;
    if (chosen.full_precision) settings.precision = Precision::full;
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
        return PreconditionIC<Scalar>(matrix, factorization);
      case PreconditionerKind::ilu:
        return PreconditionILU<Scalar>(matrix, factorization);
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
