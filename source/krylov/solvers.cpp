#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/inverse.hpp"
#include "krylov/iteration.hpp"

namespace kola {

using namespace detail;

namespace {

template <class Scalar>
class KrylovInverse final : public Inverse<Scalar> {
 public:
  KrylovInverse(std::shared_ptr<Iteration<Scalar>> iteration, const LinearOperator<Scalar>& matrix,
                const LinearOperator<Scalar>& preconditioner)
      : Inverse<Scalar>(square_partition(matrix, "a solver")),
        solver_(std::move(iteration)),
        matrix_(matrix),
        preconditioner_(preconditioner) {}

  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) override {
    return solver_.solve(matrix_, x, b, preconditioner_);
  }

 private:
  KrylovSolver<Scalar> solver_;
  LinearOperator<Scalar> matrix_;
  LinearOperator<Scalar> preconditioner_;
};

}  // namespace

template <class Scalar>
Report KrylovSolver<Scalar>::solve(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b,
                                   const LinearOperator<Scalar>& preconditioner) {
  square_partition(A, "a solver");
  return iteration().solve(*as_system(A), x, b, *as_preconditioner(preconditioner));
}

template <class Scalar>
Report KrylovSolver<Scalar>::solve(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b) {
  return solve(A, x, b, LinearOperator<Scalar>::identity(A.range()));
}

template <class Scalar>
LinearOperator<Scalar> KrylovSolver<Scalar>::inverse(const LinearOperator<Scalar>& A,
                                                     const LinearOperator<Scalar>& preconditioner) const {
  return LinearOperator<Scalar>(std::make_shared<KrylovInverse<Scalar>>(iteration().clone(), A, preconditioner));
}

template <class Scalar>
Control& KrylovSolver<Scalar>::control() {
  return iteration().control;
}

template <class Scalar>
const Vector<Scalar>* KrylovSolver<Scalar>::free_motion() const {
  return iteration().free_motion.get();
}

template <class Scalar>
Iteration<Scalar>& KrylovSolver<Scalar>::iteration() const {
  if (!iteration_) throw UsageError("this solver is empty: it was moved from.");
  return *iteration_;
}

KOLA_INSTANTIATE(KrylovSolver);

}  // namespace kola
