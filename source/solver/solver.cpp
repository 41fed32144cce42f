#include <kola/solver/solver.hpp>

#include "base/instantiate.hpp"
#include "solver/load_cases.hpp"
#include "solver/operator_solver.hpp"
#include "solver/run.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
SolverBase<Scalar>& implementation(const Solver<Scalar>& solver) {
  return static_cast<SolverBase<Scalar>&>(solver.action());
}

/// Stands for whichever preconditioner the solver has when it is used.
template <class Scalar>
class PreconditionerOf final : public ApproximateInverse<Scalar> {
 public:
  explicit PreconditionerOf(SolverBase<Scalar>& solver)
      : ApproximateInverse<Scalar>(solver.range(), "user"), solver_(solver), owner_(solver.shared_from_this()) {}

  void prepare() override { solver_.preconditioner().prepare(); }
  bool can_replay() const override { return false; }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solver_.preconditioner().apply(dst, src, dots);
  }

 private:
  SolverBase<Scalar>& solver_;
  std::shared_ptr<Operator<Scalar>> owner_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
Solver<Scalar>::Solver(const SparseMatrix<Scalar>& A, const Options& options)
    : LinearOperator<Scalar>(std::make_shared<detail::AutomaticSolver<Scalar>>(A, options)) {}

template <class Scalar>
Solver<Scalar>::Solver(const LinearOperator<Scalar>& A, const LinearOperator<Scalar>& preconditioner,
                       const Options& options)
    : LinearOperator<Scalar>(std::make_shared<detail::OperatorSolver<Scalar>>(A, preconditioner, options)) {}

template <class Scalar>
void Solver<Scalar>::reinit(const SparseMatrix<Scalar>& A) {
  *this = Solver(A, detail::implementation(*this).options);
}

template <class Scalar>
void Solver<Scalar>::refresh() {
  detail::implementation(*this).refresh();
}

template <class Scalar>
Report Solver<Scalar>::solve(Vector<Scalar>& x, const Vector<Scalar>& b) {
  return detail::implementation(*this).solve(x, b);
}

template <class Scalar>
Report Solver<Scalar>::solve(Vector<Scalar>& x, const Vector<Scalar>& b, SolutionHistory<Scalar>& history) {
  const detail::Stopwatch stopwatch;
  history.guess(detail::implementation(*this).system(), x, b);
  const double guess_seconds = stopwatch.seconds();
  Report report = solve(x, b);
  history.remember(x);
  this->context().fence();
  report.solve_seconds += guess_seconds;
  return report;
}

template <class Scalar>
std::vector<Report> Solver<Scalar>::solve(std::vector<Vector<Scalar>>& x, const std::vector<Vector<Scalar>>& b) {
  if (x.size() != b.size()) throw UsageError("there are ", x.size(), " solutions for ", b.size(), " right-hand sides.");
  // Bad input should not cost the solves before it, nor leave some of x overwritten.
  const detail::VectorKernels<Scalar> kernels(this->range());
  for (std::size_t c = 0; c < b.size(); ++c) {
    for (const auto& [vector, role] :
         {std::pair(&b[c], "right-hand side "), std::pair(&std::as_const(x[c]), "initial guess ")}) {
      const std::string name = detail::join(role, c + 1, " of ", b.size());
      detail::require_partition(*vector, this->range(), name.c_str());
      const detail::InOrder order(this->context(), vector->context());
      kernels.require_finite(vector->data(), name.c_str());
    }
    detail::collectively(this->context().communicator(),
                         [&] { detail::require_apart(x[c], b[c], "a solution and its right-hand side"); });
  }
  return detail::implementation(*this).solve_all(detail::implementation(*this).begin_call(), x, b);
}

template <class Scalar>
Report Solver<Scalar>::solve_transposed(Vector<Scalar>& x, const Vector<Scalar>& b) {
  return detail::implementation(*this).solve_transposed(x, b);
}

template <class Scalar>
LinearOperator<Scalar> Solver<Scalar>::preconditioner() const {
  return LinearOperator<Scalar>(std::make_shared<detail::PreconditionerOf<Scalar>>(detail::implementation(*this)));
}

template <class Scalar>
Control& Solver<Scalar>::control() {
  return detail::implementation(*this).options.control;
}

template <class Scalar>
const HierarchySummary* Solver<Scalar>::hierarchy() const {
  return detail::implementation(*this).hierarchy();
}

template <class Scalar>
const Vector<Scalar>* Solver<Scalar>::free_motion() const {
  return detail::implementation(*this).free_motion.get();
}

KOLA_INSTANTIATE(Solver);

}  // namespace kola
