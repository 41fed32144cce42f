#include "solver/transformed.hpp"

#include "base/instantiate.hpp"
#include "graph/permutations.hpp"
#include "operator/equilibration.hpp"
#include "solver/embedded.hpp"
#include "sparse/input/coordinates.hpp"
#include "sparse/to_host.hpp"

namespace kola::detail {
namespace {

/// The old row and the old column at each new place.
struct Permutations {
  std::vector<Index> rows;
  std::vector<Index> columns;
};

template <class Scalar>
std::vector<Index> match(const BlockMatrix<Scalar>& matrix) {
  const auto rows = to_host(matrix);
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
          matrix.ranks().size() > 1 ? ", unless rows change ranks. Try fewer ranks." : ", so the matrix is singular.");
  }
  return matched;
}

/// Node blocks stay whole, unless the matching has moved rows.
std::vector<Index> reorder(const BlockPattern& pattern, const std::vector<Index>& matched) {
  const Context& context = pattern.context();
  const bool has_moved = !std::is_sorted(matched.begin(), matched.end());
  const int size = has_moved ? 1 : pattern.nodes().size;
  const HostGraph graph = to_host(context, has_moved ? pattern.graph : pattern.nodes().graph);
  const std::vector<Index> new_rows = inverse_of(matched);
  std::vector<Index> rows;
  for (Index row = 0; row < graph.rows(); ++row) rows.resize(graph.offsets[row + 1], new_rows[row]);
  const HostGraph joined = to_host(context, undirected_graph(context, graph.rows(), rows, graph.columns).graph());
  std::vector<Index> order;
  for (const Index node : reverse_cuthill_mckee(joined))
    for (int a = 0; a < size; ++a) order.push_back(node * size + a);
  return order;
}

template <class Scalar>
Permutations find_permutations(const BlockMatrix<Scalar>& matrix, Transformations wanted) {
  const std::vector<Index> identity = identity_permutation(matrix.range.locally_owned_size());
  const std::vector<Index> matched = wanted.match ? match(matrix) : identity;
  if (wanted.needs_own_rows && matched != identity)
    throw SetupError("the matching would move rows, which CG, MINRES and schur cannot bear. Set matching=auto.");
  Permutations result{{}, wanted.reorder ? reorder(matrix, matched) : identity};
  for (const Index column : result.columns) result.rows.push_back(matched[column]);
  return result;
}

/// P R A C Q.
template <class Scalar>
struct TransformedMatrix {
  TransformedMatrix(const SparseMatrix<Scalar>& A, Transformations wanted, const Permutations& order)
      : original(A),
        renumbers(wanted.match || wanted.reorder),
        equilibration(wanted.equilibrate ? std::optional(equilibrate(original.get())) : std::nullopt),
        rows(subset(A.range(), order.rows)),
        columns(subset(A.range(), order.columns)),
        submatrix(original.get(), rows, columns, scales()) {
    submatrix.inherit_hints(original.get(), scales());
    submatrix->hints().fields_with_fixed_rows = original.get().hints().fields_with_fixed_rows;
  }

  static Subset subset(const Partition& whole, const std::vector<Index>& picks) {
    return Subset::of(whole, made_collectively(whole.communicator(), [&] { return upload(whole.context(), picks); }));
  }

  Scales scales() const { return equilibration ? equilibration->scales() : Scales(); }

  template <class SetUp>
  auto explaining_row_numbers(const SetUp& set_up) const {
    try {
      return set_up();
    } catch (const SetupError& error) {
      if (!renumbers) throw;
      throw SetupError(prefixed("counting rows in the order of the matching and the reordering: ", error));
    }
  }

  BoundMatrix<Scalar> original;
  bool renumbers;
  std::optional<Equilibration> equilibration;
  Subset rows, columns;
  Submatrix<Scalar> submatrix;
};

template <class Scalar>
class TransformedInverse final : private TransformedMatrix<Scalar>, public Embedded<Scalar> {
 public:
  TransformedInverse(const SparseMatrix<Scalar>& A, Transformations wanted, const Permutations& order,
                     const typename Transformed<Scalar>::Make& make)
      : TransformedMatrix<Scalar>(A, wanted, order),
        Embedded<Scalar>(A.range(), this->rows, this->columns, this->scales(),
                         this->explaining_row_numbers([&] { return make(this->submatrix.shared()); })) {}

  Work work() override {
    constexpr double passes_to_copy = 4;     // the values and their columns, read and written
    constexpr double passes_to_order = 100;  // an estimate for the matching and the reordering on the host
    const auto entries = static_cast<double>(this->original.get().entries());
    const Work inner = Embedded<Scalar>::work();
    const double rebuild = inner.rebuild < HUGE_VAL ? inner.rebuild : inner.refresh;
    return {inner.apply, inner.refresh + passes_to_copy * entries, rebuild + passes_to_order * entries};
  }

  void refresh() override {
    this->submatrix.update(this->original.get());
    this->explaining_row_numbers([&] { Embedded<Scalar>::refresh(); });
  }
};

}  // namespace

template <class Scalar>
LinearOperator<Scalar> Transformed<Scalar>::preconditioner(const SparseMatrix<Scalar>& A, Transformations wanted,
                                                           const Make& make) {
  if (!wanted) return make(A);
  A.storage()->require_finite();
  const Permutations order = made_collectively(A.context().communicator(), [&] {
    return find_permutations(*DiagonalBlock<Scalar>(A.storage()->rows()), wanted);
  });
  return LinearOperator<Scalar>(std::make_shared<TransformedInverse<Scalar>>(A, wanted, order, make));
}

KOLA_INSTANTIATE(Transformed);

}  // namespace kola::detail
