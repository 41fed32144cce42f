#pragma once

#include <kola/algebra/linear_operator.hpp>
#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>
#include <memory>

namespace kola {

namespace detail {
template <class Scalar>
class Iteration;
}

/// What the Krylov methods share. A solver keeps its work vectors, so solving again allocates nothing.
template <class Scalar>
class KrylovSolver {
 public:
  KrylovSolver(KrylovSolver&&) noexcept = default;
  KrylovSolver& operator=(KrylovSolver&&) noexcept = default;
  ~KrylovSolver() = default;

  /// Solves A x = b from the guess in `x`, on the context of `A`, and waits for it. b = 0 gives x = 0.
  /// @throws InputError if `b` or `x` is not finite; UsageError if sizes or the operators' contexts
  /// differ; OptionError if the control is out of range. Not converging throws nothing.
  [[nodiscard]] Report solve(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b,
                             const LinearOperator<Scalar>& preconditioner);
  [[nodiscard]] Report solve(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b);

  /// A⁻¹ as an operator: each product is a solve from zero, converged or not, under a copy of the control.
  [[nodiscard]] LinearOperator<Scalar> inverse(const LinearOperator<Scalar>& A,
                                               const LinearOperator<Scalar>& preconditioner) const;

  /// May change between solves.
  Control& control();

  /// If the last solve had the cause `singular`: a vector that the matrix annihilates, scaled to 1 in
  /// Report::free_row. Null if none was found. It lasts until the next solve.
  const Vector<Scalar>* free_motion() const;

  /// @cond INTERNAL
  /// For Kola's own sources.
  explicit KrylovSolver(std::shared_ptr<detail::Iteration<Scalar>> iteration) : iteration_(std::move(iteration)) {}
  detail::Iteration<Scalar>& iteration() const;
  /// @endcond

 private:
  std::shared_ptr<detail::Iteration<Scalar>> iteration_;
};

/// Conjugate gradients, for a Hermitian definite matrix and preconditioner, of either sign.
template <class Scalar>
class SolverCG : public KrylovSolver<Scalar> {
 public:
  explicit SolverCG(const Control& control = {}, const CGOptions& options = {});
};

/// MINRES, for a Hermitian matrix that may be indefinite, with a Hermitian definite preconditioner of either sign.
template <class Scalar>
class SolverMinRes : public KrylovSolver<Scalar> {
 public:
  explicit SolverMinRes(const Control& control = {});
};

/// Restarted GMRES, preconditioned from the right.
template <class Scalar>
class SolverGMRES : public KrylovSolver<Scalar> {
 public:
  /// @throws OptionError
  explicit SolverGMRES(const Control& control = {}, const GMRESOptions& options = {});
};

/// Flexible GMRES: twice the memory, for a preconditioner that changes, such as an inner solve.
template <class Scalar>
class SolverFGMRES : public KrylovSolver<Scalar> {
 public:
  /// @throws OptionError
  explicit SolverFGMRES(const Control& control = {}, const GMRESOptions& options = {});
};

/// BiCGStab, preconditioned from the right. An iteration has two products with each operator.
template <class Scalar>
class SolverBicgstab : public KrylovSolver<Scalar> {
 public:
  explicit SolverBicgstab(const Control& control = {});
};

}  // namespace kola
