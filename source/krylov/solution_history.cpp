// Initial guesses by projection onto earlier solutions X (Fischer, Comput. Methods Appl. Mech. Engrg. 163, 1998):
//
//   x = X c,  c = argmin ‖b − A X c‖.
//
// Solutions in a sequence are nearly parallel, which normal equations cannot resolve. So the ring holds the latest one
// and the differences of successive ones, which span the same space, and the unknown is the change from the latest.
#include <kola/krylov/solution_history.hpp>

#include "base/instantiate.hpp"
#include "krylov/normal_equations.hpp"
#include "krylov/stiff_row_scaling.hpp"
#include "vector/basis.hpp"
#include "vector/work_vector.hpp"

namespace kola {
namespace detail {
namespace {

constexpr int largest_history_depth = 32;

}  // namespace

template <class Scalar>
class SolutionRing {
 public:
  using Number = Wide<Scalar>;

  SolutionRing(const Partition& partition, int depth)
      : partition_(partition),
        depth_(depth),
        vectors_(partition, depth),
        images_(partition, depth),
        products_(partition.context(), depth * (depth + 1)),
        gram_(depth * depth) {}

  int size() const { return size_; }

  void remember(const Vector<Scalar>& x) {
    require_same_partition(x.partition());
    const InOrder order(context(), x.context());
    const VectorKernels<Scalar> kernels(partition_);
    if (size_ > 0) kernels.combine(vectors_[latest_], 1, x.data(), -1, vectors_[latest_]);
    latest_ = (latest_ + 1) % depth_;
    kernels.copy(vectors_[latest_], x.data());
    size_ = smaller(size_ + 1, depth_);
    outdated_ = smaller(larger(outdated_, 1) + 1, size_);
  }

  void guess(System<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b) {
    require_same_partition(matrix.range());
    if (matrix.context() != context())
      throw UsageError("the matrix and the history's solutions belong to different contexts. Make both with the same.");
    require_partition(x, partition_, "the solution");
    require_partition(b, partition_, "the right-hand side");
    collectively(partition_.communicator(), [&] { require_apart(x, b, "the solution and the right-hand side"); });
    const InOrder order(context(), x.context(), b.context());
    update_images(matrix);

    auto residual = WorkVector<Scalar>::on_all_ranks(partition_);
    residual = b;
    scale_stiff_rows(matrix, residual);
    VectorKernels<Scalar>(partition_).combine(residual.data(), 1, residual.data(), -1, images_[latest_]);
    images_.project(residual.data(), size_, products_.data() + outdated_ * depth_);

    std::vector<Number> coefficients = fit(download(context(), products_.data(), (outdated_ + 1) * depth_));
    coefficients[latest_] += 1;
    if (!std::all_of(coefficients.begin(), coefficients.end(), [](const Number& c) { return is_finite(c); })) return;
    copy_bytes(context(), products_.data(), coefficients.data(), size_ * sizeof(Number));
    const auto combination = vectors_.combine(products_.data(), size_);
    Scalar* entries = x.data();
    for_each(
        context(), "kola::SolutionHistory::combine", partition_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { entries[i] = combination[i]; });
    context().fence();
  }

 private:
  const Context& context() const { return partition_.context(); }
  int slot(int age) const { return (latest_ + depth_ - age) % depth_; }

  void require_same_partition(const Partition& partition) const {
    if (partition != partition_)
      throw UsageError("the history holds solutions of ", partition_.size(), " entries, and this system has ",
                       partition.size(), " or shares them otherwise. Call clear() after a change of mesh.");
  }

  /// Penalty rows would otherwise be all that the fit sees.
  static void scale_stiff_rows(System<Scalar>& matrix, Vector<Scalar>& residual) {
    if (StiffRowScaling<Scalar>::is_needed(matrix)) StiffRowScaling<Scalar>(matrix).apply(residual, residual, {});
  }

  /// Multiplies the outdated vectors, and leaves a row of `products_` for each.
  void update_images(System<Scalar>& matrix) {
    const std::optional<std::uint64_t> revision = matrix.revision();
    if (!revision || revision != revision_ || matrix_.lock().get() != &matrix) outdated_ = size_;
    matrix_ = matrix.weak_from_this();
    revision_ = revision;
    matrix.prepare();
    for (int age = 0; age < outdated_; ++age) {
      Vector<Scalar> image = vector_at(partition_, images_[slot(age)]);
      matrix.apply(image, vector_at(partition_, vectors_[slot(age)]), {});
      scale_stiff_rows(matrix, image);
    }
    for (int age = 0; age < outdated_; ++age)
      images_.project(images_[slot(age)], size_, products_.data() + age * depth_);
  }

  /// The coefficients of the step from the latest solution. The last row of `products` is the right-hand side.
  std::vector<Number> fit(const std::vector<Number>& products) {
    for (int age = 0; age < outdated_; ++age)
      for (int j = 0; j < size_; ++j) {
        gram_[j * depth_ + slot(age)] = products[age * depth_ + j];
        gram_[slot(age) * depth_ + j] = conjugate(products[age * depth_ + j]);
      }
    outdated_ = 0;
    std::vector<int> newest_first(size_);
    for (int age = 0; age < size_; ++age) newest_first[age] = slot(age);
    return solve_normal_equations(gram_, depth_, std::vector<Number>(products.end() - depth_, products.end()),
                                  newest_first, 100 * epsilon<Scalar>);
  }

  Partition partition_;
  int depth_;
  Basis<Scalar> vectors_;
  Basis<Scalar> images_;  ///< A times each of `vectors_`.
  Array<Number> products_;
  std::vector<Number> gram_;  ///< Of the images.
  int size_ = 0;
  int latest_ = -1;
  int outdated_ = 0;  ///< How many of the newest vectors have no image yet.
  std::weak_ptr<Operator<Scalar>> matrix_;
  std::optional<std::uint64_t> revision_;
};

}  // namespace detail

template <class Scalar>
SolutionHistory<Scalar>::SolutionHistory(int depth) : depth_(depth) {
  if (depth < 1 || depth > detail::largest_history_depth)
    throw UsageError("a history remembers 1 to ", detail::largest_history_depth, " solutions, not ", depth, ".");
}

template <class Scalar>
SolutionHistory<Scalar>::SolutionHistory(SolutionHistory&&) noexcept = default;

template <class Scalar>
SolutionHistory<Scalar>& SolutionHistory<Scalar>::operator=(SolutionHistory&&) noexcept = default;

template <class Scalar>
SolutionHistory<Scalar>::~SolutionHistory() = default;

template <class Scalar>
void SolutionHistory<Scalar>::guess(const LinearOperator<Scalar>& A, Vector<Scalar>& x, const Vector<Scalar>& b) {
  detail::square_partition(A, "a guess");
  if (ring_) ring_->guess(*detail::as_system(A), x, b);
}

template <class Scalar>
void SolutionHistory<Scalar>::remember(const Vector<Scalar>& x) {
  if (!ring_)
    ring_ = detail::made_collectively(x.partition().communicator(), [&] {
      return std::make_unique<detail::SolutionRing<Scalar>>(x.partition(), depth_);
    });
  ring_->remember(x);
}

template <class Scalar>
void SolutionHistory<Scalar>::clear() {
  ring_.reset();
}

template <class Scalar>
int SolutionHistory<Scalar>::size() const {
  return ring_ ? ring_->size() : 0;
}

KOLA_INSTANTIATE(SolutionHistory);

}  // namespace kola
