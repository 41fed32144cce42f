#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/krylov/report.hpp>
#include <kola/krylov/solution_history.hpp>
#include <kola/multigrid/summary.hpp>
#include <kola/solver/options.hpp>

namespace kola {

/// A method and a preconditioner, chosen and set up once for many solves. It shares ownership of its
/// matrix. As a LinearOperator it is A⁻¹: each product is a solve from zero, converged or not.
template <class Scalar>
class Solver : public LinearOperator<Scalar> {
 public:
  /// Sets up, and waits for the context. @throws UsageError if `A` is not square; OptionError;
  /// SetupError if a preconditioner that was asked for by name does not suit the matrix.
  explicit Solver(const SparseMatrix<Scalar>& A, const Options& options = {});

  /// For operators whose entries are not at hand. LinearOperator::identity stands for no preconditioner. If random
  /// probes find both Hermitian, `auto` tries CG and MINRES; else, and after those, flexible GMRES.
  /// @throws OptionError if the options name a preconditioner, or the direct solve.
  Solver(const LinearOperator<Scalar>& A, const LinearOperator<Scalar>& preconditioner, const Options& options = {});

  Solver(Solver&&) noexcept = default;
  Solver& operator=(Solver&&) noexcept = default;
  ~Solver() = default;

  /// Sets up anew with the same options, for another matrix or a new pattern.
  void reinit(const SparseMatrix<Scalar>& A);

  /// Redoes the numeric setup for the matrix's current values. Without it, the next solve finds the new values and
  /// does as Options::upkeep says. @throws UsageError if the matrix has a new pattern.
  void refresh();

  /// Solves A x = b from the guess in `x`, and waits for the context. Throws as KrylovSolver::solve and refresh() do.
  [[nodiscard]] Report solve(Vector<Scalar>& x, const Vector<Scalar>& b);

  /// As above, from the history's guess if it has one. The history then remembers the solution.
  [[nodiscard]] Report solve(Vector<Scalar>& x, const Vector<Scalar>& b, SolutionHistory<Scalar>& history);

  /// Solves for several right-hand sides, with one setup and one time limit. Checks them all first. Up to 16 share
  /// each pass over the matrix and the preconditioner, but each gets a verdict of its own.
  [[nodiscard]] std::vector<Report> solve(std::vector<Vector<Scalar>>& x, const std::vector<Vector<Scalar>>& b);

  /// Solves Aᵀx = b, not conjugated, as solve() does. It uses the same setup if A, without its Dirichlet rows, is
  /// symmetric or Hermitian. Any other matrix gets a second one, which is then kept up likewise. Operators that are not
  /// symmetric need their Tvmult.
  [[nodiscard]] Report solve_transposed(Vector<Scalar>& x, const Vector<Scalar>& b);

  /// The preconditioner that solves start with, for another code's method. It shares this solver, and follows the
  /// matrix's values as Options::upkeep says, where `auto` refreshes.
  [[nodiscard]] LinearOperator<Scalar> preconditioner() const;

  /// May change between solves.
  Control& control();

  /// The levels of the preconditioner that solves start with, or of its first field; null without multigrid.
  const HierarchySummary* hierarchy() const;

  /// As KrylovSolver::free_motion(). Of several right-hand sides, it is that of the first which showed one.
  const Vector<Scalar>* free_motion() const;
};

/// Sets up and solves once.
template <class Scalar>
[[nodiscard]] Report solve(const SparseMatrix<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b,
                           const Options& options = {}) {
  return Solver<Scalar>(A, options).solve(x, b);
}

template <class Scalar>
[[nodiscard]] std::vector<Report> solve(const SparseMatrix<Scalar>& A, std::vector<Vector<Scalar>>& x,
                                        const std::vector<Vector<Scalar>>& b, const Options& options = {}) {
  return Solver<Scalar>(A, options).solve(x, b);
}

}  // namespace kola
