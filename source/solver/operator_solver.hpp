// A Solver for an operator and a preconditioner that it can only apply.
#pragma once

#include <deque>

#include "krylov/iteration.hpp"
#include "solver/reports.hpp"
#include "solver/solver_base.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// Whether uᴴ(A v) = (A u)ᴴv for two random vectors, to this share of the size that either side has on average.
template <class Scalar>
bool seems_hermitian(const LinearOperator<Scalar>& A, double tolerance) {
  const Partition& rows = A.range();
  auto u = WorkVector<Scalar>::on_all_ranks(rows);
  auto v = WorkVector<Scalar>::on_all_ranks(rows);
  auto product = WorkVector<Scalar>::on_all_ranks(rows);
  const VectorKernels<Scalar> kernels(rows);
  kernels.fill_randomly(u.data(), 0);
  kernels.fill_randomly(v.data(), 1);
  A.vmult(product, v);
  const Wide<Scalar> one_way = kernels.inner_product(u.data(), product.data());
  A.vmult(product, u);
  const Wide<Scalar> other_way = kernels.inner_product(product.data(), v.data());
  return magnitude(one_way - other_way) <= tolerance * kernels.norm(product.data());
}

template <class Scalar>
class OperatorSolver final : public SolverBase<Scalar> {
 public:
  OperatorSolver(const LinearOperator<Scalar>& A, const LinearOperator<Scalar>& preconditioner, const Options& settings)
      : SolverBase<Scalar>(A, settings), matrix_(A), preconditioner_(preconditioner) {
    if (settings.solver == SolverKind::direct)
      throw OptionError("solver direct needs a matrix's entries, and takes no preconditioner.");
    if (settings.preconditioner != PreconditionerKind::automatic &&
        settings.get("preconditioner") != as_preconditioner(preconditioner)->name())
      throw OptionError("preconditioner ", settings.get("preconditioner"),
                        " is made from a matrix's entries, but this solver was given operators.");
    choose_methods();
  }

  void refresh() override { choose_methods(); }

  Report solve_by(const Deadline& deadline, Vector<Scalar>& x, const Vector<Scalar>& b) override {
    return run(*as_system(matrix_), *as_preconditioner(preconditioner_), deadline, x, b);
  }

  Report solve_transposed(Vector<Scalar>& x, const Vector<Scalar>& b) override {
    // Products may change unannounced, so what the setup found may choose a preconditioner, but not the system.
    if (!is_complex<Scalar> && !has_transpose(matrix_) && seems_hermitian(matrix_, std::sqrt(epsilon<Scalar>)))
      return this->solve(x, b);
    const bool keeps_preconditioner = is_hermitian_ && !is_complex<Scalar>;
    const auto system = as_system(transpose_of(matrix_));
    system->nullspace() = as_system(matrix_)->nullspace().of_transpose();
    return run(*system, *as_preconditioner(keeps_preconditioner ? preconditioner_ : transpose_of(preconditioner_)),
               this->begin_call(), x, b);
  }

  LinearOperator<Scalar> system() const override { return matrix_; }
  Operator<Scalar>& preconditioner() override { return preconditioner_.action(); }

 private:
  static bool has_transpose(const LinearOperator<Scalar>& A) {
    try {
      A.action().transposed();
      return true;
    } catch (const UsageError&) {
      return false;
    }
  }

  static LinearOperator<Scalar> transpose_of(const LinearOperator<Scalar>& A) {
    return {A.range(), [A](Vector<Scalar>& dst, const Vector<Scalar>& src) { A.Tvmult(dst, src); }};
  }

  /// A preconditioner may work in `float`. Nothing shows whether it stays the same, so GMRES is the flexible one.
  void choose_methods() {
    const Stopwatch stopwatch;
    const double float_tolerance = std::sqrt(epsilon<float>);
    const bool is_automatic = this->options.solver == SolverKind::automatic;
    is_hermitian_ = seems_hermitian(matrix_, std::sqrt(epsilon<Scalar>));
    std::vector<SolverKind> kinds = {is_automatic ? SolverKind::fgmres : this->options.solver};
    if (is_automatic && is_hermitian_ && seems_hermitian(preconditioner_, float_tolerance))
      kinds = {SolverKind::cg, SolverKind::minres, SolverKind::fgmres};
    methods_.clear();
    for (const SolverKind kind : kinds) {
      Options named = this->options;
      named.solver = kind;
      methods_.push_back(make_krylov_solver<Scalar>(named));
      methods_.back().iteration().automatic = {is_automatic, true};
    }
    setup_seconds_ = stopwatch.seconds();
  }

  Report run(System<Scalar>& A, ApproximateInverse<Scalar>& M, const Deadline& deadline, Vector<Scalar>& x,
             const Vector<Scalar>& b) {
    const Stopwatch stopwatch;
    // A tolerance that refers to the initial residual holds only if every method starts from the same guess.
    std::optional<WorkVector<Scalar>> guess;
    if (this->options.control.reference == Reference::initial_residual)
      guess.emplace(WorkVector<Scalar>::on_all_ranks(x.partition())) = x;
    Report report;
    for (KrylovSolver<Scalar>& method : methods_) {
      if (guess) x = *guess;
      method.control() = control_for_rest(this->options.control, report, deadline);
      append(report, method.iteration().solve(A, x, b, M));
      if (!this->free_motion) this->free_motion = method.iteration().free_motion;
      if (is_final(report, this->options.control) || report.cause == Cause::rounding) break;
    }
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds();
    return report;
  }

  LinearOperator<Scalar> matrix_;
  LinearOperator<Scalar> preconditioner_;
  bool is_hermitian_ = false;
  std::deque<KrylovSolver<Scalar>> methods_;  ///< From the likely fastest to the sturdiest.
  double setup_seconds_ = 0;
};

}  // namespace kola::detail
