// An exact factorisation on the host. Rank 0 holds it for all.
#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "direct/sparse_lu.hpp"
#include "operator/matrix.hpp"
#include "precondition/options.hpp"
#include "sparse/to_host.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class Direct final : public Action<Scalar> {
 public:
  using Value = HostScalar<Scalar>;

  Direct(const SparseMatrix<Scalar>& matrix, const DirectOptions& options)
      : Action<Scalar>(square_partition(matrix, "a direct solve"), matrix.range()), matrix_(matrix) {
    if (matrix.m() > options.max_rows)
      throw SetupError("the direct solve takes ", options.max_rows, " rows at most, but the matrix has ", matrix.m(),
                       ". Try solver auto, or raise direct.max_rows.");
    refresh();
  }

  std::string name() const override { return "lu"; }
  bool can_replay() const override { return false; }

  Work work() override {
    const auto entries = static_cast<double>(matrix_.get().entries());
    return {10 * entries, 500 * entries};
  }

  void refresh() override {
    Matrix<Scalar>& matrix = matrix_.get();
    matrix.require_finite();
    is_complete_ = false;
    const auto own = made_collectively(this->ranks(), [&] { return own_entries(matrix.part()); });
    const std::vector<Triplet<Value>> entries = joined(deliver(this->ranks(), Mail<Triplet<Value>>{{0, own}}));
    collectively(this->ranks(), [&] { lu_.emplace(this->ranks().rank() == 0 ? this->range().size() : 0, entries); });
    is_perturbed_ = join_across(this->ranks(), Flags{lu_->is_perturbed()}).bits != 0;
    is_complete_ = true;
  }

  void prepare() override {
    if (!is_complete_) throw UsageError("the last refresh of this LU failed. Refresh it again before use.");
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

  static std::vector<Triplet<Value>> own_entries(const RankMatrix<Scalar>& matrix) {
    const auto first = static_cast<Index>(matrix.range.first_owned());
    std::vector<Triplet<Value>> entries;
    const auto add = [&](const LocalMatrix<Scalar>& block, const auto& row_of, const auto& column_of) {
      const HostRows<Value> rows = to_host(block);
      for (Index i = 0; i < rows.rows(); ++i)
        for (Offset k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
          entries.push_back({row_of(i), column_of(rows.columns[k]), rows.values[k]});
    };
    const auto owned = [first](Index i) { return first + i; };
    add(matrix.local, owned, owned);
    if (const CouplingPattern* coupling = matrix.pattern.coupling.get())
      add(
          *matrix.coupling, [&](Index i) { return first + coupling->rows[i]; },
          [&](Index j) { return static_cast<Index>(coupling->domain.ghost_indices()[j]); });
    return entries;
  }

  BoundMatrix<Scalar> matrix_;
  std::optional<SparseLU<Value>> lu_;  ///< Of nothing, but on rank 0.
  bool is_perturbed_ = false;
  bool is_complete_ = false;
};

}  // namespace
}  // namespace detail

template <class Scalar>
PreconditionLU<Scalar>::PreconditionLU(const SparseMatrix<Scalar>& A, const DirectOptions& options)
    : Preconditioner<Scalar>(std::make_shared<detail::Direct<Scalar>>(A, detail::checked(options))) {}

KOLA_INSTANTIATE(PreconditionLU);

}  // namespace kola
