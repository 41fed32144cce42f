#include "sparse/conversion.hpp"

#include "base/instantiate.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {
namespace {

/// The scalar rows of a node, merged. Each has a lane.
template <class Scalar, class Value>
struct NodeTerms {
  static constexpr bool is_scalar = false;

  WholeRows<Scalar> rows;
  const Index* ghost_columns;  ///< Of each scalar ghost, counted as if all of every ghost node were present.
  Index owned;                 ///< Scalar columns.
  int size;
  double factor;
  bool only_coupling;

  template <class Visit>
  KOLA_DEVICE void for_each_entry(const Team& team, Index node, const Visit& visit) const {
    for (int a = team.lane; a < size; a += team.size) {
      const auto take = [&](const Scalar& value, Index column) {
        visit(a, column < owned ? column : ghost_columns[column - owned], value);
      };
      only_coupling ? rows.for_each_coupled_entry(node * size + a, owned, take)
                    : rows.for_each_entry(node * size + a, owned, take);
    }
  }

  KOLA_DEVICE void operator()(const Team& team, Index node, ColumnTable& table) const {
    for_each_entry(team, node, [&](int, Index column, const Scalar&) { table.enter(column / size); });
  }

  KOLA_DEVICE void operator()(const Team& team, Index node, BlockTable<Value>& table) const {
    for_each_entry(team, node, [&](int a, Index column, const Scalar& value) {
      table[column / size][a * size + column % size] = Value(widen(value) * factor);
    });
  }
};

template <class Scalar, class Value>
void merge_rows(BlockMatrix<Value>& finest, const RankMatrix<Scalar>& matrix, double factor, bool only_coupling) {
  const int size = finest.height;
  std::vector<Index> ghost_columns;
  finest.ghosts.clear();
  if (matrix.coupling)
    for (const GlobalIndex ghost : matrix.pattern.coupling->domain.ghost_indices()) {
      if (finest.ghosts.empty() || finest.ghosts.back() != ghost / size) finest.ghosts.push_back(ghost / size);
      ghost_columns.push_back((finest.all_columns() - 1) * size + static_cast<Index>(ghost % size));
    }
  const Array<Index> on_device = upload(finest.context(), ghost_columns);
  const NodeTerms<Scalar, Value> terms{
      matrix.whole_rows(), on_device.data(), matrix.domain.locally_owned_size(), size, factor, only_coupling};
  const Graph local = matrix.local.graph();
  const double guess = only_coupling ? 0 : 1.0 * local.entries / larger(local.rows, 1) / size;
  if (!finest.is_counted()) count_rows(finest, "kola::AMG::count_nodes", guess, terms);
  fill_rows(finest, "kola::AMG::merge_rows", lanes_for(size), RowOrder::sorted, terms);
}

/// For a matrix that has these `nodes` already, and so this order of values.
template <class Scalar, class Value>
void convert_values(BlockMatrix<Value>& finest, const LocalMatrix<Scalar>& matrix, const Graph& nodes, double factor) {
  finest.graph = nodes;
  finest.allocate_entries();
  const Scalar* from = matrix.values().data();
  Value* to = finest.values.data();
  for_each(
      finest.context(), "kola::AMG::convert", matrix.graph().entries,
      KOLA_LAMBDA(Offset k) { to[k] = Value(widen(from[k]) * factor); });
}

/// The same, with each row followed by that of `coupling`.
template <class Scalar, class Value>
void convert_and_append(BlockMatrix<Value>& finest, const LocalMatrix<Scalar>& matrix, const Graph& nodes,
                        double factor, const BlockMatrix<Value>& coupling) {
  const int size = finest.height;
  const BlockRows<const Scalar> inside{nodes, size, size, matrix.values().data()};
  const BlockRows<Value> outside = coupling.rows();
  finest.ghosts = coupling.ghosts;
  if (!finest.is_counted()) {
    Offset* counts = finest.start_counting();
    for_each(
        finest.context(), "kola::AMG::count_nodes", nodes.rows,
        KOLA_LAMBDA(Index node) { counts[node] = inside.length(node) + outside.length(node); });
    finest.take_counts();
  }
  finest.allocate_entries();
  const BlockRows<Value> whole = finest.rows();
  Index* all_columns = finest.columns.data();
  for_each_team(
      finest.context(), "kola::AMG::convert", nodes.rows, lanes_for(finest.mean_length() * size / 2),
      KOLA_LAMBDA(const Team& team, Index node) {
        const Offset own = inside.length(node);
        const Offset others = outside.length(node);
        Index* columns = all_columns + whole.begin(node);
        const Index* own_columns = inside.columns + inside.begin(node);
        for (Offset k = team.lane; k < own; k += team.size) columns[k] = own_columns[k];
        for (Offset k = team.lane; k < others; k += team.size)
          columns[own + k] = outside.columns[outside.begin(node) + k];
        for (int a = 0; a < size; ++a) {
          Value* to = whole.row(node, a);
          const Scalar* from = inside.row(node, a);
          for (Offset k = team.lane; k < own * size; k += team.size) to[k] = Value(widen(from[k]) * factor);
          for (Offset k = team.lane; k < others * size; k += team.size) to[own * size + k] = outside.row(node, a)[k];
        }
      });
}

}  // namespace

template <class Scalar, class Value>
void Finest<Scalar, Value>::copy(BlockMatrix<Value>& finest, const RankMatrix<Scalar>& matrix, int size,
                                 double factor) {
  if (!finest.is_counted()) {
    const auto nodes_of = [&](const Partition& rows) {
      return Partition::from_owned_size(rows.locally_owned_size() / size, finest.context());
    };
    finest.range = nodes_of(matrix.range);
    finest.domain = matrix.domain == matrix.range ? finest.range : nodes_of(matrix.domain);
    finest.height = finest.width = size;
  }
  collectively(finest.ranks(), [&] {
    if (size > 1 && size != matrix.local.pattern().node_size()) return merge_rows(finest, matrix, factor, false);
    const Graph nodes = size == 1 ? matrix.local.graph() : matrix.local.pattern().node_graph();
    if (!matrix.coupling) return convert_values(finest, matrix.local, nodes, factor);
    BlockMatrix<Value> coupling(finest.context());
    coupling.shape_like(finest);
    merge_rows(coupling, matrix, factor, true);
    convert_and_append(finest, matrix.local, nodes, factor, coupling);
  });
}

KOLA_INSTANTIATE_MIXED(Finest);

}  // namespace kola::detail
