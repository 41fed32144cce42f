#include "base/instantiate.hpp"
#include "multigrid/coarsest.hpp"
#include "multigrid/diagonal.hpp"
#include "multigrid/generalized_inverse.hpp"

namespace kola::detail {
namespace {

template <class Value>
std::vector<Wide<Value>> dense_copy(const BlockMatrix<Value>& matrix) {
  const int size = matrix.height;
  const Index order = matrix.graph.rows * size;
  const auto [offsets, columns] = to_host(matrix.context(), matrix.graph);
  const std::vector<Value> values = download(matrix.context(), matrix.values.data(), matrix.values.size());
  std::vector<Wide<Value>> dense(order * order, 0);
  auto value = values.begin();
  for (Index row = 0; row < order; ++row)
    for (Offset k = offsets[row / size]; k < offsets[row / size + 1]; ++k)
      for (int b = 0; b < size; ++b) dense[row * order + columns[k] * size + b] = widen(*value++);
  return dense;
}

template <class Number>
std::vector<Number> scaled_on_both_sides(std::vector<Number> dense, const std::vector<double>& scales) {
  for (std::size_t i = 0; i < scales.size(); ++i)
    for (std::size_t j = 0; j < scales.size(); ++j) dense[i * scales.size() + j] *= scales[i] * scales[j];
  return dense;
}

template <class Value>
class DenseCoarsest final : public CoarsestSolver<Value> {
 public:
  explicit DenseCoarsest(const Context& context) : context_(context) {}

  int load(const BlockMatrix<Value>& matrix, const double* masses) override {
    order_ = matrix.graph.rows * matrix.height;
    return change_table([&] {
      scales_ = download(context_, masses, order_);
      const auto unused = static_cast<int>(std::count(scales_.begin(), scales_.end(), 0.0));
      for (double& scale : scales_) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
      table_.emplace(scaled_on_both_sides(dense_copy(matrix), scales_), order_, vanishing_energy<Value>);
      return order_ - unused - table_->rank();
    });
  }

  int admit_faint_directions() override {
    return change_table([&] {
      const int before = table_->rank();
      table_->admit(vanishing_energy<Value> / 1000);
      return table_->rank() - before;
    });
  }

  void solve(Value* x, const Value* b, int width) override {
    const Wide<Value>* inverse = inverse_.data();
    const Index order = order_;
    for_each_team(
        context_, "kola::AMG::solve_coarsest", order * width, most_lanes, KOLA_LAMBDA(const Team& team, Index i) {
          const Index row = i / width;
          Wide<Value> sum = 0;
          for (Index k = team.lane; k < order; k += team.size)
            sum += inverse[row * order + k] * widen(b[k * width + i % width]);
          sum = team.sum(sum);
          if (team.lane == 0) x[i] = Value(sum);
        });
  }

  std::size_t bytes() const override { return inverse_.size() * sizeof(Wide<Value>); }

 private:
  /// Changes the table, uploads its inverse, and sums what the change returns over the ranks.
  template <class Change>
  int change_table(const Change& change) {
    const int count = made_collectively(context_.communicator(), [&] {
      const int own = change();
      inverse_ = {};
      inverse_ = upload(context_, scaled_on_both_sides(table_->entries(), scales_));
      return own;
    });
    return join_across(context_.communicator(), Sums<int>{{count}})[0];
  }

  Context context_;
  Index order_ = 0;
  std::vector<double> scales_;  ///< Which make the masses 1.
  std::optional<GeneralizedInverse<Wide<Value>>> table_;
  Array<Wide<Value>> inverse_;  ///< Rounded to `float`, it could lose its definiteness.
};

}  // namespace

template <class Value>
std::unique_ptr<CoarsestSolver<Value>> make_dense_coarsest(const Context& context) {
  return std::make_unique<DenseCoarsest<Value>>(context);
}

#define KOLA_MAKE(Value) template std::unique_ptr<CoarsestSolver<Value>> make_dense_coarsest(const Context&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
