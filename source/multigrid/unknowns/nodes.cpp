#include "multigrid/unknowns/nodes.hpp"

#include <cstring>
#include <kola/algebra/matrix_options.hpp>

#include "multigrid/block_diagonal.hpp"
#include "multigrid/coarsening/groups.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// More rows than a block holds are no place of a mesh, and each stays alone.
Array<Index> label_by_point(const Context& context, Index rows, const Point* points) {
  const Array<std::uint64_t> key_array(context, rows);
  const Array<Offset> sorted_array(context, rows);
  std::uint64_t* keys = key_array.data();
  Offset* sorted = sorted_array.data();
  for_each(
      context, "kola::AMG::hash_points", rows, KOLA_LAMBDA(Index row) {
        std::uint64_t key = 0;
        for (const double coordinate : points[row].coordinates) {
          const double with_positive_zero = coordinate + 0.0;
          std::uint64_t bits = 0;
          memcpy(&bits, &with_positive_zero, sizeof bits);
          key = scramble(key ^ bits);
        }
        keys[row] = key >> 1;
        sorted[row] = row;
      });
  sort_by_key(context, keys, sorted, rows, 63);
  Array<Index> result(context, rows);
  Index* labels = result.data();
  for_each(
      context, "kola::AMG::label_points", rows, KOLA_LAMBDA(Index i) {
        const Index first = first_at_least(keys, larger(i - most_block_rows, 0), i, keys[i]);
        const bool is_crowded = first + most_block_rows < rows && keys[first + most_block_rows] == keys[i];
        labels[sorted[i]] = static_cast<Index>(sorted[is_crowded ? i : first]);
      });
  return result;
}

Array<Index> label_by_block(const Context& context, Index rows, int blocks) {
  Array<Index> result(context, rows);
  Index* labels = result.data();
  for_each(
      context, "kola::AMG::label_blocks", rows, KOLA_LAMBDA(Index row) { labels[row] = row % (rows / blocks); });
  return result;
}

/// The slot of each row among those of its place. Each repeat of a component starts another `span` of them.
struct SlotsOfPlace {
  const Offset* offsets;
  const Index* members;
  const Index* components;
  int span;

  KOLA_DEVICE int of(Index place, Offset member) const {
    int slot = components[members[member]];
    for (Offset k = offsets[place]; k < member; ++k)
      slot += components[members[k]] == components[members[member]] ? span : 0;
    return slot;
  }
};

void assign_slots(const Context& context, const Aggregates& places, const SlotsOfPlace& within, NodeLayout& layout) {
  const int size = layout.size;
  const Array<Offset> first_array(context, static_cast<std::size_t>(places.count) + 1);
  Offset* first_nodes = first_array.data();
  for_each(
      context, "kola::AMG::count_nodes", places.count, KOLA_LAMBDA(Index place) {
        int last = 0;
        for (Offset k = within.offsets[place]; k < within.offsets[place + 1]; ++k)
          last = larger(last, within.of(place, k));
        first_nodes[place] = last / size + 1;
      });
  layout.rows =
      Array<Index>(context, static_cast<std::size_t>(counts_to_offsets(context, first_nodes, places.count)) * size);
  layout.slots = Array<Index>(context, places.members.size());
  Index* rows = layout.rows.data();
  Index* slots = layout.slots.data();
  const Index* of_rows = places.of_nodes.data();
  fill(context, rows, static_cast<Offset>(layout.rows.size()), -1);
  for_each(
      context, "kola::AMG::assign_slots", static_cast<Offset>(layout.slots.size()), KOLA_LAMBDA(Offset k) {
        const Index row = within.members[k];
        slots[row] = static_cast<Index>(first_nodes[of_rows[row]] * size + within.of(of_rows[row], k));
        rows[slots[row]] = row;
      });
}

}  // namespace

Aggregates rows_by_point(const BlockPattern& matrix, const Point* points) {
  const Context& context = matrix.context();
  return made_collectively(
      matrix.ranks(), [&] { return number_aggregates(context, label_by_point(context, matrix.graph.rows, points)); });
}

Aggregates rows_by_pattern(const BlockPattern& matrix) {
  return made_collectively(matrix.ranks(),
                           [&] { return number_aggregates(matrix.context(), label_indistinguishable(matrix)); });
}

Aggregates rows_by_block(const BlockPattern& matrix, int blocks) {
  const Context& context = matrix.context();
  return made_collectively(
      matrix.ranks(), [&] { return number_aggregates(context, label_by_block(context, matrix.graph.rows, blocks)); });
}

int usual_size(const BlockPattern& matrix, const Aggregates& places) {
  using Rows = Sums<GlobalIndex, largest_block + 1>;
  const Offset* offsets = places.offsets.data();
  const auto add = KOLA_LAMBDA(Index place, Rows & rows) {
    const Offset size = offsets[place + 1] - offsets[place];
    rows[size <= largest_block ? static_cast<int>(size) : 1] += size;
  };
  const Rows rows = reduce_over_ranks<Rows>(matrix.context(), "kola::AMG::count_places", places.count, add);
  return static_cast<int>(std::max_element(rows.value + 1, std::end(rows.value)) - rows.value);
}

int count_components(const BlockPattern& matrix, const Index* components) {
  const auto look = KOLA_LAMBDA(Index row, Largest & largest) { largest.add(components[row]); };
  return 1 + static_cast<int>(
                 reduce_over_ranks<Largest>(matrix.context(), "kola::AMG::count_components", matrix.graph.rows, look)
                     .value);
}

NodeLayout lay_out_nodes(const BlockPattern& matrix, const Aggregates& places, const Index* components, int count,
                         int usual) {
  constexpr double most_padding = 1.5;
  const GlobalIndex all_places = join_across(matrix.ranks(), Sums<GlobalIndex>{{places.count}})[0];
  NodeLayout layout;
  layout.renumbers = true;
  layout.size = static_cast<double>(all_places * count) <= most_padding * static_cast<double>(matrix.range.size())
                    ? count
                    : smaller(usual, count);
  const int span = (count + layout.size - 1) / layout.size * layout.size;
  collectively(matrix.ranks(), [&] {
    assign_slots(matrix.context(), places, {places.offsets.data(), places.members.data(), components, span}, layout);
  });
  return layout;
}

}  // namespace kola::detail
