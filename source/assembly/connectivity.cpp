#include "assembly/connectivity.hpp"

#include <kola/base/error.hpp>

#include "device/team.hpp"
#include "sparse/input/coordinates.hpp"
#include "sparse/input/input_checks.hpp"

namespace kola::detail {
namespace {

Index count_nodes(const Partition& unknowns, int block_size) {
  if (block_size < 1) throw UsageError("a node has at least one unknown, not ", block_size, ".");
  if (unknowns.locally_owned_size() % block_size != 0 || unknowns.n_ghosts() % block_size != 0)
    throw InputError("nodes of ", block_size, " unknowns do not divide the ", unknowns.locally_owned_size(),
                     " owned unknowns and the ", unknowns.n_ghosts(), " ghosts.");
  return (unknowns.locally_owned_size() + unknowns.n_ghosts()) / block_size;
}

Array<Offset> even_offsets(const Context& context, std::size_t listed, int step) {
  if (step < 1 || listed % step != 0)
    throw InputError("a list of ", listed, " nodes does not form elements of ", step, " nodes each.");
  Array<Offset> result(context, listed / step + 1);
  Offset* offsets = result.data();
  for_each(
      context, "kola::Assembler::even_offsets", static_cast<Offset>(result.size()),
      KOLA_LAMBDA(Offset element) { offsets[element] = element * step; });
  return result;
}

Array<Offset> checked_offsets(const Context& context, InputIndices input, std::size_t listed) {
  Array<Offset> result(context, checked_entry_count(input.size()));
  convert(context, input, result.data());
  const Offset* offsets = result.data();
  const auto count = static_cast<Offset>(result.size());
  const auto end = static_cast<Offset>(listed);
  const auto check = KOLA_LAMBDA(Offset i, First & fault) {
    if ((i == 0 ? offsets[0] != 0 : offsets[i] < offsets[i - 1]) || (i + 1 == count && offsets[i] != end)) fault.add(i);
  };
  const First fault = reduce_to_host<First>(context, "kola::Assembler::check_offsets", count, check);
  if (count == 0) throw InputError("the elements' offsets are empty, but even no elements have one: 0.");
  if (fault.found())
    throw InputError("the elements' offsets must rise from 0 to the ", listed, " listed nodes, but offset ",
                     Position{fault.index}, " is ", item_of(context, input, fault.index), ".");
  return result;
}

void check_nodes(const Context& context, const Graph& elements, InputIndices input, Index nodes) {
  const auto check = KOLA_LAMBDA(Index element, First & fault) {
    for (Offset k = elements.begin(element); k < elements.end(element); ++k)
      if (elements.columns[k] < 0 || elements.columns[k] >= nodes) fault.add(std::int64_t{element} << 32 | k);
  };
  const First fault = reduce_to_host<First>(context, "kola::Assembler::check_nodes", elements.rows, check);
  if (fault.found())
    throw InputError("element ", Position{fault.index >> 32}, " has node ",
                     Position{item_of(context, input, fault.index & UINT32_MAX)}, ", but there are ", nodes,
                     " nodes. Their numbers are local: the owned ones, then the ghosts.");
}

/// For each node, its positions in `listed`, which is overwritten.
GraphArrays find_places(const Context& context, const Array<Index>& listed, Index nodes) {
  GraphArrays result{{context, static_cast<std::size_t>(nodes) + 1}, {context, listed.size()}};
  const auto count = static_cast<Offset>(listed.size());
  Index* places = result.columns.data();
  for_each(
      context, "kola::Assembler::number_places", count, KOLA_LAMBDA(Index k) { places[k] = k; });
  group_by_key(context, listed.data(), places, count, nodes, result.offsets.data());
  return result;
}

}  // namespace

Connectivity::Connectivity(const Partition& unknowns, const std::optional<InputIndices>& offsets, InputIndices nodes,
                           int nodes_per_element, int block_size)
    : block_size_(block_size), width_(offsets ? 0 : nodes_per_element) {
  const Context& context = unknowns.context();
  const Index count = count_nodes(unknowns, block_size);
  if (nodes.size() >= INT32_MAX)
    throw InputError("the elements list ", nodes.size(), " nodes on one rank, but the limit is ", INT32_MAX - 1, ".");
  const GraphArrays elements{
      offsets ? checked_offsets(context, *offsets, nodes.size()) : even_offsets(context, nodes.size(), width_),
      {context, nodes.size()}};
  convert(context, nodes, elements.columns.data());
  check_nodes(context, elements.graph(), nodes, count);
  pair_nodes(context, elements.graph(), count);
  places_of_nodes_ = find_places(context, elements.columns, count);
}

void Connectivity::pair_nodes(const Context& context, const Graph& elements, Index nodes) {
  const int size = block_size_;
  const Array<Offset> first_array(context, static_cast<std::size_t>(elements.rows) + 1);
  Offset* first_blocks = first_array.data();
  const auto count = KOLA_LAMBDA(Index element, Sums<std::int64_t> & total) {
    const std::int64_t blocks = std::int64_t{elements.length(element)} * elements.length(element);
    first_blocks[element] = static_cast<Offset>(blocks);
    total[0] += blocks;
  };
  blocks_ = reduce_to_host<Sums<std::int64_t>>(context, "kola::Assembler::count_pairs", elements.rows, count)[0];
  checked_entry_count((blocks_ + nodes) * size);
  exclusive_scan(context, first_blocks, elements.rows);

  // Every node is also paired with itself, by a last source that adds nothing.
  const auto blocks = static_cast<Offset>(blocks_);
  const CoordinateArrays pairs(context, blocks + nodes, {});
  Index* rows = pairs.rows.data();
  Index* columns = pairs.columns.data();
  Offset* places = pairs.sources.data();
  for_each_team(
      context, "kola::Assembler::pair_nodes", elements.rows, lanes_for(1.0 * blocks / larger(elements.rows, 1)),
      KOLA_LAMBDA(const Team& team, Index element) {
        const Index* own = elements.columns + elements.begin(element);
        const Offset width = elements.length(element);
        const Offset first = first_blocks[element];
        for (Offset k = team.lane; k < width * width; k += team.size) {
          rows[first + k] = own[k / width];
          columns[first + k] = own[k % width];
          places[first + k] = (first + k - k % width) * size + k % width;
        }
      });
  for_each(
      context, "kola::Assembler::pair_diagonal", nodes, KOLA_LAMBDA(Index node) {
        rows[blocks + node] = columns[blocks + node] = node;
        places[blocks + node] = BlockSources::none;
      });
  pairs_ = pairs.compress(nodes, nodes, blocks);
  if (width_ > 0) return;

  widths_ = Array<Index>(context, pairs_.input.sources.size());
  const Offset* sorted = pairs_.input.sources.data();
  Index* widths = widths_.data();
  for_each(
      context, "kola::Assembler::find_widths", blocks + nodes, KOLA_LAMBDA(Offset k) {
        if (sorted[k] == BlockSources::none) return;
        widths[k] = elements.length(first_at_least(first_blocks + 1, 0, elements.rows, sorted[k] / size + 1));
      });
}

GraphArrays Connectivity::scalar_pattern(const Context& context) const {
  const Graph nodes = pairs_.rows.graph();
  const int size = block_size_;
  const Offset entries = checked_entry_count(static_cast<std::size_t>(nodes.entries) * size * size);
  const Index count = nodes.rows * size;
  GraphArrays rows = viewable_rows(context, count, entries);
  Offset* offsets = rows.offsets.data();
  Index* columns = rows.columns.data();
  fill(context, offsets + count, 1, entries);
  for_each_team(
      context, "kola::Assembler::expand_blocks", count, lanes_for(1.0 * entries / larger(count, 1)),
      KOLA_LAMBDA(const Team& team, Index row) {
        const Index node = row / size;
        const Offset first = (nodes.begin(node) * size + row % size * nodes.length(node)) * size;
        if (team.lane == 0) offsets[row] = first;
        for (Offset k = team.lane; k < nodes.length(node) * size; k += team.size)
          columns[first + k] = nodes.columns[nodes.begin(node) + k / size] * size + k % size;
      });
  return rows;
}

}  // namespace kola::detail
