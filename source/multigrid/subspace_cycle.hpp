// Smoothing by S, around corrections from subspaces with the prolongations Pₖ and the approximate inverses Cₖ:
//
//   x = S b;   x += Σ Pₖ Cₖ Pₖᵀ (b − A x);   x += S (b − A x).
//
// With one subspace it is the two-grid method.
#pragma once

#include <deque>

#include "operator/approximate_inverse.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

template <class Scalar>
class SubspaceCycle {
 public:
  SubspaceCycle(const LinearOperator<Scalar>& A, const LinearOperator<Scalar>& smoother)
      : matrix_(A),
        smoother_(as_preconditioner(smoother)),
        residual_(WorkVector<Scalar>::on_all_ranks(A.range())),
        change_(WorkVector<Scalar>::on_all_ranks(A.range())) {}

  void add(const LinearOperator<Scalar>& prolongation, const SharedInverse<Scalar>& inverse) {
    subspaces_.push_back({prolongation, inverse, nullptr, WorkVector<Scalar>::on_all_ranks(inverse->range()),
                          WorkVector<Scalar>::on_all_ranks(inverse->range())});
  }

  ApproximateInverse<Scalar>& smoother() const { return *smoother_; }

  void prepare() {
    smoother_->prepare();
    for (Subspace& subspace : subspaces_) {
      subspace.restriction = &subspace.prolongation.action().transposed();
      subspace.prolongation.action().prepare();
      subspace.restriction->prepare();
      subspace.inverse->prepare();
    }
  }

  void apply(Vector<Scalar>& x, const Vector<Scalar>& b, const Dots<Scalar>& dots) {
    Operator<Scalar>& A = matrix_.action();
    smoother_->apply(x, b, {});
    A.apply_and_add(residual_, b, -1, x);
    for (Subspace& subspace : subspaces_) {
      subspace.restriction->apply(subspace.load, residual_, {});
      subspace.inverse->apply(subspace.answer, subspace.load, {});
      subspace.prolongation.action().apply_and_add(x, x, 1, subspace.answer);
    }
    A.apply_and_add(residual_, b, -1, x);
    smoother_->apply(change_, residual_, {});
    const VectorKernels<Scalar> kernels(A.range());
    kernels.combine(x.data(), 1, x.data(), 1, change_.data());
    kernels.take_dots(x.data(), dots);
  }

 private:
  struct Subspace {
    LinearOperator<Scalar> prolongation;
    SharedInverse<Scalar> inverse;
    Operator<Scalar>* restriction;  ///< After prepare().
    WorkVector<Scalar> load, answer;
  };

  LinearOperator<Scalar> matrix_;
  SharedInverse<Scalar> smoother_;
  std::deque<Subspace> subspaces_;
  WorkVector<Scalar> residual_, change_;
};

}  // namespace kola::detail
