#include "multigrid/finest.hpp"

#include "base/instantiate.hpp"
#include "multigrid/row_builder.hpp"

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

  template <class Visit>
  KOLA_DEVICE void for_each_entry(const Team& team, Index node, const Visit& visit) const {
    for (int a = team.lane; a < size; a += team.size)
      rows.for_each_entry(node * size + a, owned, [&](const Scalar& value, Index column) {
        visit(a, column < owned ? column : ghost_columns[column - owned], value);
      });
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
void merge_rows(BlockMatrix<Value>& finest, const RankMatrix<Scalar>& matrix, int size, double factor) {
  std::vector<Index> ghost_columns;
  finest.ghosts.clear();
  if (matrix.coupling)
    for (const GlobalIndex ghost : matrix.pattern.coupling->domain.ghost_indices()) {
      if (finest.ghosts.empty() || finest.ghosts.back() != ghost / size) finest.ghosts.push_back(ghost / size);
      ghost_columns.push_back((finest.all_columns() - 1) * size + static_cast<Index>(ghost % size));
    }
  const Array<Index> on_device = upload(finest.context(), ghost_columns);
  const NodeTerms<Scalar, Value> terms{matrix.whole_rows(), on_device.data(), matrix.domain.locally_owned_size(), size,
                                       factor};
  const Graph local = matrix.local.graph();
  if (!finest.is_counted())
    count_rows(finest, "kola::AMG::count_nodes", 1.0 * local.entries / larger(local.rows, 1) / size, terms);
  fill_rows(finest, "kola::AMG::merge_rows", lanes_for(size), RowOrder::sorted, terms);
}

/// For a matrix that has these blocks already, and so this order of values.
template <class Scalar, class Value>
void convert_values(BlockMatrix<Value>& finest, const LocalMatrix<Scalar>& matrix, int size, double factor) {
  finest.graph = size == 1 ? matrix.graph() : matrix.pattern().node_graph();
  finest.allocate_entries();
  const Scalar* from = matrix.values().data();
  Value* to = finest.values.data();
  for_each(
      finest.context(), "kola::AMG::convert", matrix.graph().entries,
      KOLA_LAMBDA(Offset k) { to[k] = Value(widen(from[k]) * factor); });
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
    if (!matrix.coupling && (size == 1 || size == matrix.local.pattern().node_size()))
      return convert_values(finest, matrix.local, size, factor);
    merge_rows(finest, matrix, size, factor);
  });
}

KOLA_INSTANTIATE_MIXED(Finest);

}  // namespace kola::detail
