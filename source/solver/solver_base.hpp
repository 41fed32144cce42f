// What stands behind a Solver, whether it looks at a matrix's entries or is given operators.
#pragma once

#include <kola/krylov/solvers.hpp>
#include <kola/multigrid/summary.hpp>

#include "base/deadline.hpp"
#include "krylov/inverse.hpp"
#include "solver/options.hpp"

namespace kola::detail {

template <class Scalar>
class SolverBase : public Inverse<Scalar> {
 public:
  SolverBase(const LinearOperator<Scalar>& A, const Options& settings)
      : Inverse<Scalar>(square_partition(A, "a solver")), options(checked(settings)) {}

  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) final { return solve_by(begin_call(), x, b); }

  /// Starts the clock of a call that solves once or more.
  Deadline begin_call() {
    free_motion.reset();
    const std::optional<double> limit = options.control.time_limit;
    const double spent = std::exchange(seconds_ahead, 0);
    return Deadline(limit ? std::optional(*limit - spent) : std::nullopt, options.control.should_stop);
  }

  virtual Report solve_by(const Deadline& deadline, Vector<Scalar>& x, const Vector<Scalar>& b) = 0;

  virtual std::vector<Report> solve_all(const Deadline& deadline, std::vector<Vector<Scalar>>& x,
                                        const std::vector<Vector<Scalar>>& b) {
    std::vector<Report> reports;
    for (std::size_t c = 0; c < b.size(); ++c) reports.push_back(solve_by(deadline, x[c], b[c]));
    return reports;
  }

  virtual Report solve_transposed(Vector<Scalar>& x, const Vector<Scalar>& b) = 0;
  virtual LinearOperator<Scalar> system() const = 0;

  /// The one that solves start with, kept up with the matrix's current values.
  virtual Operator<Scalar>& preconditioner() = 0;

  /// The same as it is, for residuals that are zero in the Dirichlet rows. Null if the time ran out in its setup.
  virtual ApproximateInverse<Scalar>* of_free_rows() { return nullptr; }

  virtual const HierarchySummary* hierarchy() const { return nullptr; }

  Options options;
  std::shared_ptr<const Vector<Scalar>> free_motion;  ///< The first that the last call found.

 protected:
  double seconds_ahead = 0;  ///< Of a setup outside a solve, which count against the limit of the next.
};

/// The method that the options name.
template <class Scalar>
KrylovSolver<Scalar> make_krylov_solver(const Options& options) {
  // Refinement by GMRES also converges where plain refinement would not (Carson and Higham, SISC 39, 2017).
  constexpr GMRESOptions refinement{10};
  switch (options.solver) {
    case SolverKind::cg:
      return SolverCG<Scalar>({}, options.cg);
    case SolverKind::minres:
      return SolverMinRes<Scalar>();
    case SolverKind::bicgstab:
      return SolverBicgstab<Scalar>();
    case SolverKind::fgmres:
      return SolverFGMRES<Scalar>({}, options.gmres);
    case SolverKind::direct:
      return SolverFGMRES<Scalar>({}, refinement);
    default:
      return SolverGMRES<Scalar>({}, options.gmres);
  }
}

}  // namespace kola::detail
