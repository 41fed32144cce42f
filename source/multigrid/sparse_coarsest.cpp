#include <kola/precondition/preconditioners.hpp>

#include "base/instantiate.hpp"
#include "multigrid/coarsest.hpp"
#include "multigrid/diagonal.hpp"
#include "operator/approximate_inverse.hpp"
#include "operator/matrix.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {
namespace {

/// The scalar entries of a level that has no ghosts. Their values lie in the same order as those of its blocks.
template <class Value>
BlockMatrix<Wide<Value>> scalar_copy(const BlockMatrix<Value>& level, const double* masses) {
  const Context& context = level.context();
  const BlockRows<Value> blocks = level.rows();
  const int size = level.height;
  BlockMatrix<Wide<Value>> copy(context);
  copy.range = copy.domain = Partition::from_owned_size(GlobalIndex{blocks.rows} * size, context);
  collectively(level.ranks(), [&] {
    Offset* lengths = copy.start_counting();
    for_each(
        context, "kola::AMG::count_coarsest", blocks.rows * size,
        KOLA_LAMBDA(Index row) { lengths[row] = blocks.length(row / size) * size; });
    copy.take_counts();
    copy.allocate_entries();
  });
  const BlockRows<Wide<Value>> rows = copy.rows();
  Index* columns = copy.columns.data();
  for_each_entry(
      context, "kola::AMG::copy_coarsest", rows, KOLA_LAMBDA(Index row, Offset k) {
        const Offset place = k - rows.begin(row);
        columns[k] = blocks.columns[blocks.begin(row / size) + place / size] * size + static_cast<Index>(place % size);
        rows.values[k] = widen(blocks.values[k]);
        if (columns[k] != row) return;
        const double shift = masses[row] > 0 ? 2 * vanishing_energy<Value> * masses[row] : 1;
        rows.values[k] += shift * phase(rows.values[k]);
      });
  return copy;
}

template <class To, class From>
void convert_entries(const Context& context, Offset count, To* to, const From* from) {
  for_each(
      context, "kola::AMG::convert_coarsest", count, KOLA_LAMBDA(Offset i) { to[i] = To(from[i]); });
}

template <class Value>
class SparseCoarsest final : public CoarsestSolver<Value> {
 public:
  int load(const BlockMatrix<Value>& level, const double* masses) override {
    BlockMatrix<Number> copy = scalar_copy(level, masses);
    if (factors_) {
      copy_bytes(level.context(), matrix_->rows().values.data(), copy.values.data(),
                 copy.values.size() * sizeof(Number));
      matrix_->note_finite_values();
      factors_->refresh();
      return 0;
    }
    matrix_ = std::make_shared<Matrix<Number>>(std::move(copy));
    x_.emplace(WorkVector<Number>::on_all_ranks(matrix_->range()));
    b_.emplace(WorkVector<Number>::on_all_ranks(matrix_->range()));
    factors_ = as_preconditioner<Number>(PreconditionLU<Number>(SparseMatrix<Number>(matrix_)));
    return 0;
  }

  void solve(Value* x, const Value* b, int width) override {
    if (width > 1) return solve_panel(x, b, width);
    convert_entries(b_->context(), b_->locally_owned_size(), b_->data(), b);
    factors_->apply(*x_, *b_, {});
    convert_entries(b_->context(), b_->locally_owned_size(), x, x_->data());
  }

  std::size_t bytes() const override { return matrix_->rows().bytes(); }
  Work work() override { return factors_->work(); }

 private:
  using Number = Wide<Value>;

  void solve_panel(Value* x, const Value* b, int width) {
    const Panel<Number> load(matrix_->range(), width), answer = load.like();
    convert_entries(load.context(), load.pack_count() * pack_size, load.data(), b);
    factors_->apply_to_panel(answer, load);
    convert_entries(load.context(), load.pack_count() * pack_size, x, answer.data());
  }

  std::shared_ptr<Matrix<Number>> matrix_;
  std::optional<WorkVector<Number>> x_, b_;
  SharedInverse<Number> factors_;
};

}  // namespace

template <class Value>
std::unique_ptr<CoarsestSolver<Value>> make_sparse_coarsest() {
  return std::make_unique<SparseCoarsest<Value>>();
}

#define KOLA_MAKE(Value) template std::unique_ptr<CoarsestSolver<Value>> make_sparse_coarsest();
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
