// Chebyshev iteration from a zero guess, z = p(M⁻¹A) M⁻¹r, where 1 − t p(t) is the scaled Chebyshev polynomial of the
// eigenvalues to damp (Golub and Varga, Numer. Math. 3, 1961).
#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "operator/approximate_inverse.hpp"
#include "precondition/chebyshev/chebyshev_steps.hpp"
#include "precondition/chebyshev/descriptor.hpp"
#include "precondition/options.hpp"
#include "precondition/transpose_of.hpp"
#include "vector/fused_dots.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

/// The power method approaches the largest eigenvalue from below, so its estimate gets a margin.
constexpr int power_steps = 20;
constexpr double power_margin = 1.15;

template <class Scalar>
class Chebyshev final : public ApproximateInverse<Scalar> {
 public:
  using Real = RealOf<Scalar>;

  Chebyshev(const LinearOperator<Scalar>& matrix, const LinearOperator<Scalar>& inner, const ChebyshevOptions& options)
      : ApproximateInverse<Scalar>(square_partition(matrix, "Chebyshev"), "chebyshev"),
        matrix_(matrix),
        inner_(inner),
        options_(checked(options)),
        residual_(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        smoothed_(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        direction_(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        transposed_(*this) {
    if (inner.context() != matrix.context())
      throw UsageError("the matrix and Chebyshev's inner preconditioner belong to different contexts.");
    bound_eigenvalues();
  }

  bool is_narrowed() const override { return as_preconditioner(inner_)->is_narrowed(); }
  bool can_replay() const override { return matrix_.action().can_replay() && inner_.action().can_replay(); }
  Operator<Scalar>& transposed() override { return transposed_; }
  double largest() const { return largest_; }

  Work work() override {
    Work work = as_preconditioner(inner_)->work();
    work.apply *= options_.degree;
    return work;
  }

  void prepare() override {
    for (const LinearOperator<Scalar>* part : {&matrix_, &inner_}) {
      if (part->range() != this->range() || part->domain() != this->range())
        throw UsageError("Chebyshev was set up for ", this->range().size(),
                         " rows, but its matrix or inner preconditioner is ", part->m(), " by ", part->n(), ".");
      part->action().prepare();
    }
  }

  void refresh() override {
    as_preconditioner(inner_)->refresh();
    bound_eigenvalues();
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    iterate(matrix_.action(), inner_.action(), dst, src, dots);
  }

  void prepare_transposed() {
    prepare();
    matrix_.action().transposed().prepare();
    inner_.action().transposed().prepare();
  }

  void apply_transposed(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
    iterate(matrix_.action().transposed(), inner_.action().transposed(), dst, src, dots);
  }

  void iterate(Operator<Scalar>& matrix, Operator<Scalar>& inner, Vector<Scalar>& z, const Vector<Scalar>& r,
               const Dots<Scalar>& dots) {
    for (const PolynomialStep& step : steps_) {
      const bool first = &step == &steps_.front();
      if (!first) matrix.apply_and_add(residual_, r, -1, z);
      inner.apply(smoothed_, first ? r : residual_, {});
      advance(z.data(), first, step.momentum, step.weight, &step == &steps_.back() ? dots : Dots<Scalar>());
    }
  }

  void advance(Scalar* z, bool first, double momentum, double weight, const Dots<Scalar>& dots) {
    const Scalar* smoothed = smoothed_.data();
    Scalar* direction = direction_.data();
    const auto advanced = KOLA_LAMBDA(Offset i)->Scalar {
      Scalar step = static_cast<Real>(weight) * smoothed[i];
      if (!first) step += static_cast<Real>(momentum) * direction[i];
      direction[i] = step;
      return first ? step : z[i] + step;
    };
    compute_rows(this->context(), "kola::Chebyshev::advance", direction_.locally_owned_size(), each_row(advanced), z,
                 dots);
  }

  void bound_eigenvalues() {
    prepare();
    largest_ = options_.max_eigenvalue ? *options_.max_eigenvalue : power_margin * estimate_largest();
    steps_ = chebyshev_steps(largest_, options_.smoothing_range, options_.degree);
  }

  double estimate_largest() {
    VectorKernels<Scalar>(this->range()).fill_randomly(direction_.data(), 0);
    double growth = direction_.size() > 0 ? direction_.l2_norm() : 1;
    for (int step = 0; step < power_steps && direction_.size() > 0; ++step) {
      direction_ /= static_cast<Real>(growth);
      matrix_.vmult(residual_, direction_);
      inner_.vmult(direction_, residual_);
      growth = direction_.l2_norm();
      if (!(growth > 0 && is_finite(growth)))
        throw SetupError("Chebyshev could not estimate the largest eigenvalue: it came out as ", growth,
                         ". Check the operators, or set chebyshev.max_eigenvalue.");
    }
    return growth;
  }

 private:
  LinearOperator<Scalar> matrix_;
  LinearOperator<Scalar> inner_;
  ChebyshevOptions options_;
  WorkVector<Scalar> residual_, smoothed_, direction_;
  TransposeOf<Scalar, Chebyshev> transposed_;
  double largest_ = 0;
  std::vector<PolynomialStep> steps_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionChebyshev<Scalar>::PreconditionChebyshev(const SparseMatrix<Scalar>& A, const ChebyshevOptions& options)
    : PreconditionChebyshev(A, PreconditionJacobi<Scalar>(A), options) {}

template <class Scalar>
PreconditionChebyshev<Scalar>::PreconditionChebyshev(const LinearOperator<Scalar>& A,
                                                     const LinearOperator<Scalar>& inner,
                                                     const ChebyshevOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Chebyshev<Scalar>>(A, inner, options)) {}

template <class Scalar>
double PreconditionChebyshev<Scalar>::max_eigenvalue() const {
  return static_cast<detail::Chebyshev<Scalar>&>(this->action()).largest();
}

template <class Scalar>
LinearOperator<Scalar> detail::ChebyshevDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                         const MakeInner<Scalar>& inner) {
  const PreconditionerKind kind = options.inner.chebyshev;
  return PreconditionChebyshev<Scalar>(
      A, inner(kind == PreconditionerKind::automatic ? PreconditionerKind::jacobi : kind, A), options.chebyshev);
}

KOLA_INSTANTIATE(PreconditionChebyshev);
KOLA_INSTANTIATE_FACTORY(detail::ChebyshevDescriptor);

}  // namespace kola
