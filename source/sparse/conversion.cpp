#include "sparse/conversion.hpp"

#include "base/instantiate.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {
namespace {

/// The scalar rows of a node, merged.
template <class Scalar, class Value>
struct NodeTerms {
  static constexpr bool is_scalar = false;

  BlockRows<Scalar> rows;
  const Index* slots;  ///< Null, as is the next, if they are the rows.
  const Index* rows_in_slots;
  const Index* ghost_slots;  ///< Of each scalar ghost.
  Index owned;               ///< Scalar columns.
  int size;
  bool drops_zeros;
  double factor;

  template <class Visit>
  KOLA_DEVICE void for_each_entry(const Team& team, Index node, const Visit& visit) const {
    for (int a = 0; a < size; ++a) {
      const Index row = slots != nullptr ? rows_in_slots[node * size + a] : node * size + a;
      if (row < 0) {
        if (team.lane == 0) visit(a, node * size + a, Value(1));
        continue;
      }
      for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size) {
        if (drops_zeros && rows.values[k] == Scalar(0)) continue;
        const Index column = rows.columns[k];
        const Index slot = column >= owned ? ghost_slots[column - owned] : slots != nullptr ? slots[column] : column;
        visit(a, slot, Value(widen(rows.values[k]) * factor));
      }
    }
  }

  KOLA_DEVICE void operator()(const Team& team, Index node, ColumnTable& table) const {
    for_each_entry(team, node, [&](int, Index slot, const Value&) { table.enter(slot / size); });
  }

  KOLA_DEVICE void operator()(const Team& team, Index node, BlockTable<Value>& table) const {
    for_each_entry(team, node,
                   [&](int a, Index slot, const Value& value) { table[slot / size][a * size + slot % size] = value; });
  }
};

/// The global slot of each of the matrix's ghosts. Collective.
std::vector<GlobalIndex> slots_of_ghosts(const BlockPattern& blocks, const BlockPattern& matrix,
                                         const NodeLayout& layout) {
  if (!layout.renumbers || matrix.ranks().size() == 1) return matrix.ghosts;
  const Array<Index> all = with_ghost_values<Index>(matrix, layout.slots.data());
  const std::vector<GlobalIndex> firsts = gather_numbers(matrix.ranks(), blocks.domain.first_owned() * layout.size);
  std::vector<GlobalIndex> slots;
  for (const Index slot : download(matrix.context(), all.data() + matrix.owned_columns(), matrix.ghosts.size()))
    slots.push_back(firsts[matrix.domain.owner(matrix.ghosts[slots.size()])] + slot);
  return slots;
}

template <class Scalar, class Value>
void merge_rows(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, const NodeLayout& layout,
                const std::vector<GlobalIndex>& ghosts, double factor) {
  const int size = layout.size;
  std::vector<GlobalIndex> nodes = ghosts;
  for (GlobalIndex& node : nodes) node /= size;
  std::vector<Index> ghost_slots = blocks.adopt_columns(nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    ghost_slots[i] = ghost_slots[i] * size + static_cast<Index>(ghosts[i] % size);

  const Array<Index> on_device = upload(blocks.context(), ghost_slots);
  const NodeTerms<Scalar, Value> terms{matrix.rows(),          layout.slots.data(),
                                       layout.rows.data(),     on_device.data(),
                                       matrix.owned_columns(), size,
                                       layout.drops_zeros,     factor};
  if (!blocks.is_counted()) count_rows(blocks, "kola::Conversion::count", matrix.mean_length() / size, terms);
  fill_rows(blocks, "kola::Conversion::merge_rows", lanes_for(matrix.mean_length() / 4), RowOrder::sorted, terms);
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
void Conversion<Scalar, Value>::to_blocks(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix,
                                          const NodeLayout& layout, double factor) {
  const int size = layout.size;
  if (!blocks.is_counted()) {
    const auto nodes_of = [&](const Partition& rows) {
      const auto slots = layout.renumbers ? static_cast<Index>(layout.rows.size()) : rows.locally_owned_size();
      return Partition::from_owned_size(slots / size, blocks.context());
    };
    blocks.range = nodes_of(matrix.range);
    blocks.domain = matrix.domain == matrix.range ? blocks.range : nodes_of(matrix.domain);
    blocks.height = blocks.width = size;
  }
  const std::vector<GlobalIndex> ghosts = slots_of_ghosts(blocks, matrix, layout);
  collectively(blocks.ranks(), [&] {
    if (layout.renumbers || layout.drops_zeros || (size > 1 && size != matrix.nodes().size))
      return merge_rows(blocks, matrix, layout, ghosts, factor);
    convert_values(blocks, matrix, size == 1 ? matrix.graph : matrix.nodes().graph, factor);
  });
}

KOLA_INSTANTIATE_MIXED(Conversion);

}  // namespace kola::detail
