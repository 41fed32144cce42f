// An exact factorisation on the host, as a preconditioner. Matrix and vectors go to the library through rank 0.
#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "direct/descriptor.hpp"
#include "direct/forecast.hpp"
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
    if (!solver_) return {};
    const DirectCost cost(library_, static_cast<double>(this->matrix().entries()), this->ranks().size());
    return {cost.substitution(solver_->size()), cost.factorization(solver_->size())};
  }

  void start_over() override { solver_.reset(); }

  void update(Matrix<Scalar>& matrix) override {
    if (this->range().size() == 0) return;
    if (!solver_) library_ = direct_library(this->ranks());
    const bool has_mumps = library_ == DirectLibrary::mumps;
    const bool is_ldl = has_mumps && equals_its_transpose(matrix);
    if (std::exchange(is_ldl_, is_ldl) != is_ldl || !solver_)
      solver_ = has_mumps ? make_mumps<Value>(this->ranks()) : make_eigen_lu<Value>(this->ranks());
    is_perturbed_ = !solver_->factorize(gather_entries(matrix.rows(), 0));
    constexpr double perturbation = 1e-9;
    if (is_perturbed_ && !solver_->factorize(gather_entries(matrix.rows(), perturbation)))
      throw SetupError("the direct solve found no factors: the matrix is singular, even with its diagonal changed.");
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const Context& context = this->context();
    Mail<Value> parts =
        deliver(this->ranks(), Mail<Value>{{0, to_host(context, src.data(), src.locally_owned_size())}});
    std::vector<Value> whole = joined(parts);
    if (solver_) solver_->solve(whole);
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

  /// Adds that share of each row's largest entry to its diagonal, which gets an entry in any case.
  HostEntries<Value> own_entries(const BlockMatrix<Scalar>& matrix, double perturbation) const {
    HostEntries<Value> entries{static_cast<Index>(matrix.range.size()), is_ldl_, {}, {}, {}};
    const auto add = [&entries](Index row, Index column, const Value& value) {
      entries.rows.push_back(row);
      entries.columns.push_back(column);
      entries.values.push_back(value);
    };
    const HostRows<Value> rows = to_host(matrix);
    for (Index i = 0; i < rows.rows(); ++i) {
      const auto row = static_cast<Index>(matrix.range.first_owned() + i);
      Value diagonal = 0;
      double largest = 0;
      for (Offset k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k) {
        const auto column = static_cast<Index>(matrix.global_column(rows.columns[k]));
        if (perturbation > 0) largest = larger(largest, std::abs(rows.values[k]));
        if (column == row) diagonal = rows.values[k];
        if (column < row || (column > row && !is_ldl_)) add(row, column, rows.values[k]);
      }
      add(row, row, diagonal + perturbation * (largest > 0 ? largest : 1));
    }
    return entries;
  }

  HostEntries<Value> gather_entries(const BlockMatrix<Scalar>& matrix, double perturbation) const {
    HostEntries<Value> entries = made_collectively(this->ranks(), [&] { return own_entries(matrix, perturbation); });
    if (this->ranks().size() == 1) return entries;
    entries.rows = joined(deliver(this->ranks(), Mail<Index>{{0, entries.rows}}));
    entries.columns = joined(deliver(this->ranks(), Mail<Index>{{0, entries.columns}}));
    entries.values = joined(deliver(this->ranks(), Mail<Value>{{0, entries.values}}));
    return entries;
  }

  DirectLibrary library_ = DirectLibrary::eigen;
  std::shared_ptr<HostSolver<Value>> solver_;  ///< Null for a matrix without rows.
  bool is_ldl_ = false;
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
