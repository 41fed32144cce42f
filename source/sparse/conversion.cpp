#include "sparse/conversion.hpp"

#include "base/instantiate.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {
namespace {

/// The scalar rows of a node, merged. Each has a lane.
template <class Scalar, class Value>
struct NodeTerms {
  static constexpr bool is_scalar = false;

  BlockRows<Scalar> rows;
  const Index* ghost_columns;  ///< Of each scalar ghost, counted as if all of every ghost node were present.
  Index owned;                 ///< Scalar columns.
  int size;
  double factor;

  template <class Visit>
  KOLA_DEVICE void for_each_entry(const Team& team, Index node, const Visit& visit) const {
    for (int a = team.lane; a < size; a += team.size)
      rows.for_each_entry(node * size + a, [&](const Scalar& value, Index column) {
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
void merge_rows(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, double factor) {
  const int size = blocks.height;
  std::vector<GlobalIndex> nodes = matrix.ghosts;
  for (GlobalIndex& node : nodes) node /= size;
  std::vector<Index> ghost_columns = blocks.adopt_columns(nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    ghost_columns[i] = ghost_columns[i] * size + static_cast<Index>(matrix.ghosts[i] % size);

  const Array<Index> on_device = upload(blocks.context(), ghost_columns);
  const NodeTerms<Scalar, Value> terms{matrix.rows(), on_device.data(), matrix.owned_columns(), size, factor};
  if (!blocks.is_counted()) count_rows(blocks, "kola::Conversion::count", matrix.mean_length() / size, terms);
  fill_rows(blocks, "kola::Conversion::merge_rows", lanes_for(size), RowOrder::sorted, terms);
}

/// For a matrix that has these `nodes` already, and so this order of values.
template <class Scalar, class Value>
void convert_values(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, const Graph& nodes, double factor) {
  blocks.graph = nodes;
  blocks.ghosts.resize(matrix.ghosts.size() / blocks.width);
  for (std::size_t i = 0; i < blocks.ghosts.size(); ++i)
    blocks.ghosts[i] = matrix.ghosts[i * blocks.width] / blocks.width;
  blocks.allocate_entries();
  const Scalar* from = matrix.values.data();
  Value* to = blocks.values.data();
  for_each(
      blocks.context(), "kola::Conversion::values", matrix.graph.entries,
      KOLA_LAMBDA(Offset k) { to[k] = Value(widen(from[k]) * factor); });
}

}  // namespace

template <class Scalar, class Value>
void Conversion<Scalar, Value>::to_blocks(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, int size,
                                          double factor) {
  if (!blocks.is_counted()) {
    const auto nodes_of = [&](const Partition& rows) {
      return Partition::from_owned_size(rows.locally_owned_size() / size, blocks.context());
    };
    blocks.range = nodes_of(matrix.range);
    blocks.domain = matrix.domain == matrix.range ? blocks.range : nodes_of(matrix.domain);
    blocks.height = blocks.width = size;
  }
  collectively(blocks.ranks(), [&] {
    if (size > 1 && size != matrix.nodes().size) return merge_rows(blocks, matrix, factor);
    convert_values(blocks, matrix, size == 1 ? matrix.graph : matrix.nodes().graph, factor);
  });
}

KOLA_INSTANTIATE_MIXED(Conversion);

}  // namespace kola::detail
