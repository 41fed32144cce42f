// An exact factorisation on the host. Rank 0 holds it for all.
#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "direct/descriptor.hpp"
#include "direct/sparse_lu.hpp"
#include "precondition/matrix_preconditioner.hpp"
#include "precondition/options.hpp"
#include "sparse/to_host.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class Direct final : public MatrixPreconditioner<Scalar> {
 public:
  using Value = HostScalar<Scalar>;

  Direct(const SparseMatrix<Scalar>& matrix, const DirectOptions& options)
      : MatrixPreconditioner<Scalar>(matrix, "lu", "a direct solve") {
    if (matrix.m() > options.max_rows)
      throw SetupError("the direct solve takes ", options.max_rows, " rows at most, but the matrix has ", matrix.m(),
                       ". Try solver auto, or raise direct.max_rows.");
    this->refresh();
  }

  bool can_replay() const override { return false; }

  Work work() override {
    // Estimates, not fits: the true fill and flops depend on the ordering, and grow faster than the entries.
    constexpr double fill = 10;
    constexpr double passes_to_factorize = 500;
    const auto entries = static_cast<double>(this->matrix().entries());
    return {fill * entries, passes_to_factorize * entries};
  }

  void update(Matrix<Scalar>& matrix) override {
    const auto own = made_collectively(this->ranks(), [&] { return own_entries(matrix.rows()); });
    const std::vector<Triplet<Value>> entries = joined(deliver(this->ranks(), Mail<Triplet<Value>>{{0, own}}));
    collectively(this->ranks(), [&] { lu_.emplace(this->ranks().rank() == 0 ? this->range().size() : 0, entries); });
    is_perturbed_ = join_across(this->ranks(), Flags{lu_->is_perturbed()}).bits != 0;
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const Context& context = this->context();
    Mail<Value> parts =
        deliver(this->ranks(), Mail<Value>{{0, to_host(context, src.data(), src.locally_owned_size())}});
    std::vector<Value> whole = joined(parts);
    lu_->solve(whole);
    auto next = whole.begin();
    for (auto& [rank, part] : parts)
      for (Value& value : part) value = *next++;
    const std::vector<Value> own = joined(deliver(this->ranks(), parts));
    const std::vector<Scalar> result(own.begin(), own.end());
    copy_bytes(context, dst.data(), result.data(), result.size() * sizeof(Scalar));
    context.fence();
    VectorKernels<Scalar>(this->range()).take_dots(dst.data(), dots);
  }

  void add_notes(std::vector<std::string>& notes) override {
    if (is_perturbed_) notes.emplace_back("The matrix is singular, so LU changed its diagonal slightly.");
  }

 private:
  template <class T>
  static std::vector<T> joined(const Mail<T>& parts) {
    std::vector<T> whole;
    for (const auto& [rank, part] : parts) whole.insert(whole.end(), part.begin(), part.end());
    return whole;
  }

  static std::vector<Triplet<Value>> own_entries(const BlockMatrix<Scalar>& matrix) {
    const auto first = static_cast<Index>(matrix.range.first_owned());
    std::vector<Triplet<Value>> entries;
    const HostRows<Value> rows = to_host(matrix);
    for (Index i = 0; i < rows.rows(); ++i)
      for (Offset k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
        entries.push_back({first + i, static_cast<Index>(matrix.global_column(rows.columns[k])), rows.values[k]});
    return entries;
  }

  std::optional<SparseLU<Value>> lu_;  ///< Of nothing, but on rank 0.
  bool is_perturbed_ = false;
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionLU<Scalar>::PreconditionLU(const SparseMatrix<Scalar>& A, const DirectOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Direct<Scalar>>(A, detail::checked(options))) {}

template <class Scalar>
LinearOperator<Scalar> detail::LUDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                  const MakeInner<Scalar>& /*inner*/) {
  return PreconditionLU<Scalar>(A, options.direct);
}

KOLA_INSTANTIATE(PreconditionLU);
KOLA_INSTANTIATE_FACTORY(detail::LUDescriptor);

}  // namespace kola
