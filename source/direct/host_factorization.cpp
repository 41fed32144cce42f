// Matrix and vectors go to a library on the host through rank 0.
#include "base/instantiate.hpp"
#include "direct/factorization.hpp"
#include "direct/host_solver.hpp"
#include "sparse/to_host.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
class HostFactorization final : public Factorization<Scalar> {
 public:
  using Value = HostScalar<Scalar>;

  HostFactorization(Partition rows, DirectLibrary library)
      : rows_(std::move(rows)), has_mumps_(library == DirectLibrary::mumps) {}

  bool factorize(Matrix<Scalar>& matrix) override {
    const bool is_ldl = has_mumps_ && matrix.inspection().equals_its_transpose();
    if (std::exchange(is_ldl_, is_ldl) != is_ldl || !solver_)
      solver_ = has_mumps_ ? make_mumps<Value>(ranks()) : make_eigen_lu<Value>(ranks());
    is_perturbed_ = !solver_->factorize(gather_entries(matrix.rows(), 0));
    constexpr double perturbation = 1e-9;
    if (is_perturbed_ && !solver_->factorize(gather_entries(matrix.rows(), perturbation)))
      throw SetupError("the direct solve found no factors: the matrix is singular, even with its diagonal changed.");
    return true;
  }

  void solve(Scalar* x, const Scalar* b, int width) override {
    const Context& context = rows_.context();
    Mail<Value> parts = deliver(
        ranks(), Mail<Value>{{0, to_host(context, b, static_cast<std::size_t>(rows_.locally_owned_size()) * width)}});
    const std::size_t size = ranks().rank() == 0 ? rows_.size() : 0;
    std::vector<Value> columns(size * width);
    const auto for_each_entry = [&](const auto& visit) {
      std::size_t k = 0;
      for (auto& [rank, part] : parts)
        for (auto value = part.begin(); value != part.end(); ++value, ++k)
          visit(*value, columns[k % width * size + k / width]);
    };
    for_each_entry([](const Value& interleaved, Value& in_column) { in_column = interleaved; });
    solver_->solve(columns);
    for_each_entry([](Value& interleaved, const Value& in_column) { interleaved = in_column; });
    const std::vector<Value> own = joined(deliver(ranks(), parts));
    const std::vector<Scalar> result(own.begin(), own.end());
    copy_bytes(context, x, result.data(), result.size() * sizeof(Scalar));
    context.fence();
  }

  FactorSize size() const override { return solver_->size(); }

  void add_notes(std::vector<std::string>& notes) const override {
    if (is_perturbed_) notes.emplace_back("The matrix is singular, so LU changed its diagonal slightly.");
  }

 private:
  const Communicator& ranks() const { return rows_.communicator(); }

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
    HostEntries<Value> entries = made_collectively(ranks(), [&] { return own_entries(matrix, perturbation); });
    if (ranks().size() == 1) return entries;
    entries.rows = joined(deliver(ranks(), Mail<Index>{{0, entries.rows}}));
    entries.columns = joined(deliver(ranks(), Mail<Index>{{0, entries.columns}}));
    entries.values = joined(deliver(ranks(), Mail<Value>{{0, entries.values}}));
    return entries;
  }

  Partition rows_;
  bool has_mumps_;
  std::shared_ptr<HostSolver<Value>> solver_;
  bool is_ldl_ = false;
  bool is_perturbed_ = false;
};

}  // namespace

template <class Scalar>
std::unique_ptr<Factorization<Scalar>> make_host_factorization(const Partition& rows, DirectLibrary library) {
  return std::make_unique<HostFactorization<Scalar>>(rows, library);
}

#define KOLA_MAKE(Scalar) \
  template std::unique_ptr<Factorization<Scalar>> make_host_factorization(const Partition&, DirectLibrary);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
