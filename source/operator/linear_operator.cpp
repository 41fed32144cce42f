#include <kola/algebra/linear_operator.hpp>

#include "base/instantiate.hpp"
#include "operator/approximate_inverse.hpp"
#include "vector/panel_kernels.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class MatrixFree final : public System<Scalar> {
 public:
  using Function = typename LinearOperator<Scalar>::Function;

  MatrixFree(const Partition& range, const Partition& domain, Function function, Function transposed_function)
      : System<Scalar>(range, domain), function_(std::move(function)) {
    if (!function_) throw UsageError("a matrix-free operator needs a function, but was given an empty one.");
    if (transposed_function)
      transposed_ = std::make_unique<MatrixFree>(domain, range, std::move(transposed_function), Function());
  }

  bool can_replay() const override { return false; }
  Operator<Scalar>& transposed() override { return transposed_ ? *transposed_ : Operator<Scalar>::transposed(); }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    // The function gets a stand-in, as it may swap or move its result into place.
    Vector<Scalar> result = vector_at(this->range(), dst.data());
    {
      const HaltScope always(this->context(), nullptr);
      function_(result, src);
    }
    require_partition(result, this->range(), "the result of a matrix-free operator");
    follow(this->context(), result.context());
    const VectorKernels<Scalar> kernels(this->range());
    if (result.data() != dst.data()) kernels.copy(dst.data(), result.data());
    kernels.take_dots(dst.data(), dots);
  }

 private:
  Function function_;
  std::unique_ptr<MatrixFree> transposed_;
};

template <class Scalar>
class Identity final : public ApproximateInverse<Scalar> {
 public:
  explicit Identity(const Partition& partition) : ApproximateInverse<Scalar>(partition, "none") {}

  bool is_identity() const override { return true; }
  Operator<Scalar>& transposed() override { return *this; }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    VectorKernels<Scalar>(this->range()).copy(dst.data(), src.data(), dots);
  }
};

/// dst = A src, or addend + sign × A src.
template <class Scalar>
void multiply(Operator<Scalar>& action, Vector<Scalar>& dst, const Vector<Scalar>& src,
              const Vector<Scalar>* addend = nullptr, int sign = 1) {
  require_partition(src, action.domain(), "the source of a product");
  require_partition(dst, action.range(), "the destination of a product");
  require_apart(dst, src, "the source and destination of a product");
  const InOrder order(action.context(), dst.context(), src.context(), addend ? addend->context() : dst.context());
  action.prepare();
  if (addend == nullptr) {
    action.apply(dst, src, {});
  } else {
    action.apply_and_add(dst, *addend, sign, src);
  }
}

}  // namespace

template <class Scalar>
void Operator<Scalar>::apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign,
                                     const Vector<Scalar>& src) {
  const VectorKernels<Scalar> kernels(range_);
  const auto add_through = [&](Vector<Scalar>& product) {
    apply(product, src, {});
    kernels.combine(dst.data(), 1, addend.data(), sign, product.data());
  };
  if (dst.data() != addend.data()) return add_through(dst);
  WorkVector<Scalar> product(range_);
  add_through(product);
}

template <class Scalar>
void Operator<Scalar>::apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) {
  auto argument = WorkVector<Scalar>::on_all_ranks(domain_);
  auto result = WorkVector<Scalar>::on_all_ranks(range_);
  for (int column = 0; column < src.width(); ++column) {
    PanelKernels<Scalar>::get_column(argument.data(), src, column);
    apply(result, argument, {});
    PanelKernels<Scalar>::set_column(dst, column, result.data());
  }
}

template <class Scalar>
Operator<Scalar>& Operator<Scalar>::transposed() {
  throw UsageError(
      "this operator has no transpose. A solver never has; a matrix-free operator takes a second function.");
}

KOLA_INSTANTIATE(Operator);

}  // namespace detail

using namespace detail;

template <class Scalar>
LinearOperator<Scalar>::LinearOperator(GlobalIndex size, Function vmult, const Context& context)
    : LinearOperator(Partition(size, context), std::move(vmult)) {}

template <class Scalar>
LinearOperator<Scalar>::LinearOperator(const Partition& partition, Function vmult)
    : LinearOperator(partition, partition, std::move(vmult)) {}

template <class Scalar>
LinearOperator<Scalar>::LinearOperator(const Partition& range, const Partition& domain, Function vmult,
                                       Function transposed_vmult)
    : action_(std::make_shared<MatrixFree<Scalar>>(range, domain, std::move(vmult), std::move(transposed_vmult))) {}

template <class Scalar>
LinearOperator<Scalar> LinearOperator<Scalar>::identity(const Partition& partition) {
  return LinearOperator(std::make_shared<Identity<Scalar>>(partition));
}

template <class Scalar>
Operator<Scalar>& LinearOperator<Scalar>::action() const {
  if (!action_) throw UsageError("this operator is empty: it was moved from, or initialize was never called.");
  return *action_;
}

template <class Scalar>
const Partition& LinearOperator<Scalar>::range() const {
  return action().range();
}

template <class Scalar>
const Partition& LinearOperator<Scalar>::domain() const {
  return action().domain();
}

template <class Scalar>
void LinearOperator<Scalar>::vmult(Vector<Scalar>& dst, const Vector<Scalar>& src) const {
  multiply(action(), dst, src);
}

template <class Scalar>
void LinearOperator<Scalar>::vmult_add(Vector<Scalar>& dst, const Vector<Scalar>& src) const {
  multiply(action(), dst, src, &dst);
}

template <class Scalar>
void LinearOperator<Scalar>::Tvmult(Vector<Scalar>& dst, const Vector<Scalar>& src) const {
  multiply(action().transposed(), dst, src);
}

template <class Scalar>
void LinearOperator<Scalar>::Tvmult_add(Vector<Scalar>& dst, const Vector<Scalar>& src) const {
  multiply(action().transposed(), dst, src, &dst);
}

template <class Scalar>
RealOf<Scalar> LinearOperator<Scalar>::residual(Vector<Scalar>& dst, const Vector<Scalar>& x,
                                                const Vector<Scalar>& b) const {
  require_partition(b, range(), "the right-hand side");
  multiply(action(), dst, x, &b, -1);
  return dst.l2_norm();
}

template <class Scalar>
void LinearOperator<Scalar>::set_nullspace(const std::vector<Vector<Scalar>>& vectors,
                                           const std::vector<Vector<Scalar>>& left_vectors) {
  auto* system = dynamic_cast<System<Scalar>*>(&action());
  if (system == nullptr)
    throw UsageError("a solver or a preconditioner takes no null space. Declare it on the matrix.");
  const Partition& partition = square_partition(*this, "set_nullspace");
  if (vectors.size() > most_null_vectors)
    throw UsageError("a null space has at most ", most_null_vectors, " vectors, not ", vectors.size(), ".");
  if (!left_vectors.empty() && left_vectors.size() != vectors.size())
    throw UsageError("a square matrix has as many left null vectors as right ones, but ", left_vectors.size(), " and ",
                     vectors.size(), " were given.");
  const auto span = [&](const std::vector<Vector<Scalar>>& list) {
    return list.empty() ? nullptr : std::make_shared<const Subspace<Scalar>>(partition, list);
  };
  const auto right = span(vectors);
  system->nullspace() = {right, left_vectors.empty() ? right : span(left_vectors)};
}

KOLA_INSTANTIATE(LinearOperator);

}  // namespace kola
