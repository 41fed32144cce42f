#include "solver/transformed.hpp"

#include "algebra/equilibration.hpp"
#include "algebra/fused_dots.hpp"
#include "algebra/permutations.hpp"
#include "algebra/tidy.hpp"
#include "algebra/to_host.hpp"
#include "algebra/work_vector.hpp"
#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// The old row and the old column at each new place.
struct Permutations {
  std::vector<Index> rows;
  std::vector<Index> columns;
};

template <class Scalar>
std::vector<Index> match(const RankMatrix<Scalar>& matrix) {
  const auto rows = to_host(matrix.local);
  HostRows<double> sizes{rows, {}};
  for (const auto& value : rows.values) sizes.values.push_back(std::abs(value));
  std::vector<Index> matched = match_rows(sizes);
  for (Index column = 0; column < sizes.rows(); ++column) {
    bool is_served = false;
    for (Offset k = sizes.offsets[matched[column]]; k < sizes.offsets[matched[column] + 1]; ++k)
      is_served = is_served || (sizes.columns[k] == column && sizes.values[k] > 0);
    if (!is_served)
      throw SetupError(
          "no order of the rows leaves an entry on the diagonal in column ",
          Position{matrix.range.first_owned() + column},
          matrix.coupling ? ", unless rows change ranks. Try fewer ranks." : ", so the matrix is singular.");
  }
  return matched;
}

/// Node blocks stay whole, unless the matching has moved rows.
std::vector<Index> reorder(const Pattern& pattern, const std::vector<Index>& matched) {
  const Context& context = pattern.context();
  const bool has_moved = !std::is_sorted(matched.begin(), matched.end());
  const int size = has_moved ? 1 : pattern.node_size();
  const HostGraph graph = to_host(context, has_moved ? pattern.graph() : pattern.node_graph());
  const std::vector<Index> new_rows = inverse_of(matched);
  std::vector<Index> rows;
  for (Index row = 0; row < graph.rows(); ++row) rows.resize(graph.offsets[row + 1], new_rows[row]);
  const HostGraph joined = to_host(context, mirrored_pattern(context, graph.rows(), rows, graph.columns)->graph());
  std::vector<Index> order;
  for (const Index node : reverse_cuthill_mckee(joined))
    for (int a = 0; a < size; ++a) order.push_back(node * size + a);
  return order;
}

template <class Scalar>
Permutations find_permutations(const RankMatrix<Scalar>& matrix, Transformations wanted) {
  const std::vector<Index> identity = identity_permutation(matrix.range.locally_owned_size());
  const std::vector<Index> matched = wanted.match ? match(matrix) : identity;
  if (wanted.needs_own_rows && matched != identity)
    throw SetupError("the matching would move rows, which CG, MINRES and schur cannot bear. Set matching=auto.");
  Permutations result{{}, wanted.reorder ? reorder(matrix.local.pattern(), matched) : identity};
  for (const Index column : result.columns) result.rows.push_back(matched[column]);
  return result;
}

template <class Scalar>
class TransformedAction final : public Action<Scalar> {
 public:
  TransformedAction(const SparseMatrix<Scalar>& A, Transformations wanted, const Permutations& order,
                    const typename Transformed<Scalar>::Make& make)
      : Action<Scalar>(A.range(), A.range()),
        matrix_(A),
        renumbers_(wanted.match || wanted.reorder),
        equilibration_(wanted.equilibrate ? std::optional(equilibrate(matrix_.get())) : std::nullopt),
        rows_(subset(order.rows)),
        columns_(subset(order.columns)),
        excerpt_(matrix_.get().part(), rows_, columns_, scales()),
        argument_(WorkVector<Scalar>::on_all_ranks(A.range())),
        result_(WorkVector<Scalar>::on_all_ranks(A.range())) {
    excerpt_.inherit_hints(matrix_.get(), columns_, scales());
    explain_row_numbers([&] { inner_ = make(excerpt_.matrix()); });
  }

  std::string name() const override { return inner_->action().name(); }
  void prepare() override { inner_->action().prepare(); }
  bool can_replay() const override { return inner_->action().can_replay(); }
  bool is_narrowed() const override { return inner_->action().is_narrowed(); }
  Action<Scalar>* core() override { return &inner_->action(); }
  void add_notes(std::vector<std::string>& notes) override { inner_->action().add_notes(notes); }

  Work work() override {
    const auto entries = static_cast<double>(matrix_.get().entries());
    const Work inner = inner_->action().work();
    const double rebuild = inner.rebuild < HUGE_VAL ? inner.rebuild : inner.refresh;
    return {inner.apply + 4.0 * static_cast<double>(argument_.size()), inner.refresh + 4 * entries,
            rebuild + 100 * entries};
  }

  void refresh() override {
    excerpt_.update(matrix_.get().part(), scales());
    explain_row_numbers([&] { inner_->action().refresh(); });
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const Scales factors = scales();
    const Index* rows = rows_.picks.data();
    const Index* places = columns_.places.data();
    const Scalar* r = src.data();
    const Scalar* y = result_.data();
    Scalar* t = argument_.data();
    for_each(
        this->context(), "kola::Transformed::enter", dst.locally_owned_size(), KOLA_LAMBDA(Index i) {
          t[i] = factors.apply ? Scalar(widen(r[rows[i]]) * factors.rows[rows[i]]) : r[rows[i]];
        });
    inner_->action().apply_to_any(result_, argument_);
    const auto leave = KOLA_LAMBDA(Offset i)->Scalar {
      return factors.apply ? Scalar(widen(y[places[i]]) * factors.columns[i]) : y[places[i]];
    };
    compute_rows(this->context(), "kola::Transformed::leave", dst.locally_owned_size(), each_row(leave), dst.data(),
                 dots);
  }

 private:
  Scales scales() const { return equilibration_ ? equilibration_->scales() : Scales(); }

  Subset subset(const std::vector<Index>& picks) const {
    return Subset::of(this->range(), made_collectively(this->ranks(), [&] { return upload(this->context(), picks); }));
  }

  void explain_row_numbers(const std::function<void()>& set_up) const {
    try {
      set_up();
    } catch (const SetupError& error) {
      if (!renumbers_) throw;
      throw SetupError(prefixed("counting rows in the order of the matching and the reordering: ", error));
    }
  }

  BoundMatrix<Scalar> matrix_;
  bool renumbers_;
  std::optional<Equilibration> equilibration_;
  Subset rows_, columns_;
  Excerpt<Scalar> excerpt_;
  WorkVector<Scalar> argument_, result_;
  std::optional<LinearOperator<Scalar>> inner_;
};

}  // namespace

template <class Scalar>
LinearOperator<Scalar> Transformed<Scalar>::preconditioner(const SparseMatrix<Scalar>& A, Transformations wanted,
                                                           const Make& make) {
  if (!wanted) return make(A);
  A.storage()->require_finite();
  const Permutations order =
      made_collectively(A.context().communicator(), [&] { return find_permutations(A.storage()->part(), wanted); });
  return LinearOperator<Scalar>(std::make_shared<TransformedAction<Scalar>>(A, wanted, order, make));
}

KOLA_INSTANTIATE(Transformed);

}  // namespace kola::detail
