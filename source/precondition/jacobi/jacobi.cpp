// Jacobi's method by blocks, M = the b×b blocks on the diagonal of A (Saad, Iterative Methods for Sparse Linear
// Systems, section 4.1).
#include <kola/precondition/preconditioners.hpp>
#include <optional>

#include "base/instantiate.hpp"
#include "operator/approximate_inverse.hpp"
#include "operator/matrix.hpp"
#include "precondition/jacobi/descriptor.hpp"
#include "precondition/options.hpp"
#include "precondition/transpose_of.hpp"
#include "vector/fused_dots.hpp"

namespace kola {
namespace detail {
namespace {

/// Gauss-Jordan elimination with row exchanges, on a row-major block. False if it is singular.
template <class Scalar>
KOKKOS_INLINE_FUNCTION bool invert(Scalar* block, Scalar* inverse, int size) {
  for (int i = 0; i < size * size; ++i) inverse[i] = i / size == i % size ? 1 : 0;
  for (int c = 0; c < size; ++c) {
    int best = c;
    for (int a = c + 1; a < size; ++a)
      if (magnitude(block[a * size + c]) > magnitude(block[best * size + c])) best = a;
    const Scalar pivot = block[best * size + c];
    Scalar* sides[] = {block, inverse};
    for (Scalar* side : sides)
      for (int b = 0; b < size; ++b) {
        const Scalar scaled = side[best * size + b] / pivot;
        if (!is_finite(scaled)) return false;
        side[best * size + b] = side[c * size + b];
        side[c * size + b] = scaled;
      }
    for (int a = 0; a < size; ++a) {
      const Scalar factor = block[a * size + c];
      for (int b = 0; b < size && a != c; ++b) {
        block[a * size + b] -= factor * block[c * size + b];
        inverse[a * size + b] -= factor * inverse[c * size + b];
      }
    }
  }
  return true;
}

template <class Scalar>
class Jacobi final : public ApproximateInverse<Scalar> {
 public:
  Jacobi(const SparseMatrix<Scalar>& matrix, const JacobiOptions& options)
      : ApproximateInverse<Scalar>(square_partition(matrix, "Jacobi"), "jacobi"),
        matrix_(matrix),
        size_(options.block_size ? *options.block_size : matrix.block_size()),
        transposed_(*this) {
    collectively(this->ranks(), [&] {
      if (this->range().locally_owned_size() % size_ != 0)
        throw OptionError("jacobi.block_size is ", size_, ", which does not divide the ",
                          this->range().locally_owned_size(), " rows.");
    });
    refresh();
  }

  explicit Jacobi(const Vector<Scalar>& diagonal)
      : ApproximateInverse<Scalar>(diagonal.partition(), "jacobi"), transposed_(*this) {
    VectorKernels<Scalar>(this->range()).require_finite(diagonal.data(), "the diagonal");
    collectively(this->ranks(), [&] { invert_diagonal(diagonal.data()); });
  }

  void refresh() override {
    if (!matrix_) return;
    Matrix<Scalar>& matrix = matrix_->get();
    const Scalar* diagonal = matrix.inspection().diagonal().data();
    collectively(this->ranks(), [&] { size_ == 1 ? invert_diagonal(diagonal) : invert_blocks(matrix.rows()); });
  }

  Operator<Scalar>& transposed() override { return transposed_; }
  void prepare_transposed() {}

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    multiply(dst, src, dots, /*flip=*/false);
  }

  void apply_transposed(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) {
    multiply(dst, src, dots, /*flip=*/true);
  }

  bool takes_panels() const override { return true; }

  void apply_to_panel(const Panel<Scalar>& dst, const Panel<Scalar>& src) override {
    const Scalar* inverses = inverses_.data();
    const Pack<Scalar>* r = src.packs();
    Pack<Scalar>* z = dst.packs();
    const int size = size_, packs = src.packs_in_row();
    for_each(
        this->context(), "kola::Jacobi::panel", dst.pack_count(), KOLA_LAMBDA(Offset i) {
          const std::size_t row = i / packs;
          Pack<Scalar> sum = {};
          for (int b = 0; b < size; ++b)
            sum.add(inverses[row * size + b], r[(row - row % size + b) * packs + i % packs]);
          z[i] = sum;
        });
  }

  void multiply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots, bool flip) {
    const Scalar* inverses = inverses_.data();
    const Scalar* r = src.data();
    const int size = size_;
    const auto result = KOLA_LAMBDA(Offset row)->Scalar {
      if (size == 1) return inverses[row] * r[row];
      const int a = row % size;
      const Scalar* inverse = inverses + static_cast<std::size_t>(row - a) * size;
      Scalar sum = 0;
      for (int b = 0; b < size; ++b) sum += inverse[flip ? b * size + a : a * size + b] * r[row - a + b];
      return sum;
    };
    compute_rows(this->context(), "kola::Jacobi::vmult", dst.locally_owned_size(), each_row(result), dst.data(), dots);
  }

  void invert_diagonal(const Scalar* diagonal) {
    Array<Scalar> result(this->context(), this->range().locally_owned_size());
    Scalar* inverses = result.data();
    const First failure = reduce_to_host<First>(
        this->context(), "kola::Jacobi::invert", static_cast<Offset>(result.size()),
        KOLA_LAMBDA(Offset row, First & place) {
          inverses[row] = Scalar(1) / diagonal[row];
          if (!is_finite(inverses[row])) place.add(row);
        });
    if (failure.found())
      throw SetupError("Jacobi met a zero pivot in row ", Position{this->range().first_owned() + failure.index},
                       " (the matrix has a zero, or no entry, on its diagonal there). Try preconditioner auto.");
    inverses_ = std::move(result);
  }

  void invert_blocks(const BlockMatrix<Scalar>& matrix) {
    const Graph graph = matrix.graph;
    const int size = size_;
    const Scalar* values = matrix.values.data();
    Array<Scalar> result(this->context(), static_cast<std::size_t>(graph.rows) * size);
    Scalar* inverses = result.data();
    const First failure = reduce_to_host<First>(
        this->context(), "kola::Jacobi::invert_blocks", graph.rows / size, KOLA_LAMBDA(Offset node, First & place) {
          const Index first = node * size;
          Scalar block[largest_block * largest_block];
          for (int i = 0; i < size * size; ++i) {
            const Offset entry = graph.find(first + i / size, first + i % size);
            block[i] = entry < 0 ? Scalar(0) : values[entry];
          }
          if (!invert(block, inverses + static_cast<std::size_t>(first) * size, size)) place.add(first);
        });
    if (failure.found())
      throw SetupError("Jacobi met a singular diagonal block in rows ",
                       Position{this->range().first_owned() + failure.index}, " to ",
                       Position{this->range().first_owned() + failure.index + size - 1},
                       ". Try another jacobi.block_size, or preconditioner auto.");
    inverses_ = std::move(result);
  }

 private:
  std::optional<BoundMatrix<Scalar>> matrix_;
  int size_ = 1;
  Array<Scalar> inverses_;
  TransposeOf<Scalar, Jacobi> transposed_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionJacobi<Scalar>::PreconditionJacobi(const SparseMatrix<Scalar>& A, const JacobiOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Jacobi<Scalar>>(A, detail::checked(options))) {}

template <class Scalar>
PreconditionJacobi<Scalar>::PreconditionJacobi(const Vector<Scalar>& diagonal)
    : Preconditioner<Scalar>(std::make_shared<detail::Jacobi<Scalar>>(diagonal)) {}

template <class Scalar>
LinearOperator<Scalar> detail::JacobiDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                      const MakeInner<Scalar>& /*inner*/) {
  return PreconditionJacobi<Scalar>(A, options.jacobi);
}

KOLA_INSTANTIATE(PreconditionJacobi);
KOLA_INSTANTIATE_FACTORY(detail::JacobiDescriptor);

}  // namespace kola
