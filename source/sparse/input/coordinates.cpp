#include "sparse/input/coordinates.hpp"

#include <kola/base/error.hpp>
#include <limits>

namespace kola::detail {
namespace {

/// For each entry, how many entries off the diagonal come before it.
Array<Offset> count_mirrored(const Context& context, const Coordinates& entries) {
  Array<Offset> counts(context, static_cast<std::size_t>(entries.size) + 1);
  Offset* count = counts.data();
  for_each(
      context, "kola::Pattern::count_mirrored", entries.size,
      KOLA_LAMBDA(Offset k) { count[k] = entries.rows[k] != entries.columns[k] ? 1 : 0; });
  exclusive_scan(context, count, entries.size);
  return counts;
}

/// The entries as keys that hold the row above the column, sorted, each with its place in the input.
struct SortedEntries {
  int column_bits;
  Array<std::uint64_t> keys;
  Array<Offset> sources;
};

SortedEntries sort_entries(const Context& context, const Coordinates& entries, bool mirrored) {
  const Array<Offset> mirror_counts = mirrored ? count_mirrored(context, entries) : Array<Offset>();
  const Offset* before = mirror_counts.data();
  const std::size_t extra = mirrored ? download(context, before + entries.size) : 0;
  const auto count = static_cast<std::size_t>(checked_entry_count(entries.size + extra));

  const int shift = bits_for(entries.column_count);
  SortedEntries sorted{shift, {context, count}, {context, count}};
  std::uint64_t* keys = sorted.keys.data();
  Offset* sources = sorted.sources.data();
  for_each(
      context, "kola::Pattern::make_keys", entries.size, KOLA_LAMBDA(Offset k) {
        const std::uint64_t row = entries.rows[k];
        const std::uint64_t column = entries.columns[k];
        keys[k] = row << shift | column;
        sources[k] = entries.sources != nullptr ? entries.sources[k] : k;
        if (before == nullptr || row == column) return;
        keys[entries.size + before[k]] = column << shift | row;
        sources[entries.size + before[k]] = ~k;
      });
  sort_by_key(context, keys, sources, count, shift + bits_for(entries.row_count));
  return sorted;
}

}  // namespace

Offset checked_entry_count(std::size_t count) {
  constexpr auto most = static_cast<std::size_t>(std::numeric_limits<Offset>::max()) - 1;
  if (count > most)
    throw InputError("the matrix has ", count, " entries on one rank, but the limit is ", most,
                     ". Configure Kola with -DKOLA_WIDE_OFFSETS=ON.");
  return static_cast<Offset>(count);
}

CompressedEntries compress_coordinates(const Context& context, const Coordinates& entries, bool mirrored) {
  SortedEntries sorted = sort_entries(context, entries, mirrored);
  const std::uint64_t* keys = sorted.keys.data();
  const auto count = static_cast<Offset>(sorted.keys.size());
  const int shift = sorted.column_bits;

  const Array<Offset> distinct_counts(context, sorted.keys.size() + 1);
  Offset* before = distinct_counts.data();
  for_each(
      context, "kola::Pattern::find_duplicates", count,
      KOLA_LAMBDA(Offset k) { before[k] = k == 0 || keys[k] != keys[k - 1] ? 1 : 0; });
  const Offset distinct = counts_to_offsets(context, before, count);

  GraphArrays rows = viewable_rows(context, entries.row_count, distinct);
  InputMap input{entries.input_size < 0 ? entries.size : entries.input_size,
                 false,
                 {context, static_cast<std::size_t>(distinct) + 1},
                 std::move(sorted.sources)};
  Offset* offsets = rows.offsets.data();
  Index* columns = rows.columns.data();
  Offset* first_source = input.offsets.data();
  for_each(
      context, "kola::Pattern::merge", count + 1, KOLA_LAMBDA(Offset k) {
        if (k < count && before[k] == before[k + 1]) return;
        first_source[before[k]] = k;
        if (k < count) columns[before[k]] = static_cast<Index>(keys[k] & ((std::uint64_t{1} << shift) - 1));
      });
  for_each(
      context, "kola::Pattern::find_rows", entries.row_count + 1, KOLA_LAMBDA(Offset row) {
        offsets[row] = before[first_at_least(keys, Offset{0}, count, static_cast<std::uint64_t>(row) << shift)];
      });
  rows.marks = mark_rows(context, rows.graph());
  return {std::move(rows), std::move(input)};
}

GraphArrays undirected_graph(const Context& context, Index nodes, const std::vector<Index>& from,
                             const std::vector<Index>& to) {
  const Array<Index> rows = upload(context, from);
  const Array<Index> columns = upload(context, to);
  return compress_coordinates(context, {nodes, nodes, checked_entry_count(from.size()), rows.data(), columns.data()},
                              true)
      .rows;
}

CoordinateArrays::CoordinateArrays(const Context& owner, Offset room, const HostCoordinates& host)
    : context(owner),
      rows(owner, checked_entry_count(room + host.rows.size())),
      columns(owner, rows.size()),
      sources(owner, rows.size()) {
  copy_bytes(context, rows.data() + room, host.rows.data(), host.rows.size() * sizeof(Index));
  copy_bytes(context, columns.data() + room, host.columns.data(), host.rows.size() * sizeof(Index));
  copy_bytes(context, sources.data() + room, host.sources.data(), host.rows.size() * sizeof(Offset));
}

CompressedEntries CoordinateArrays::compress(Index row_count, Index column_count, Offset input_size) const {
  return compress_coordinates(context,
                              {row_count, column_count, static_cast<Offset>(rows.size()), rows.data(), columns.data(),
                               sources.data(), input_size},
                              false);
}

Array<Index> expand_rows(const Context& context, const Graph& graph) {
  Array<Index> expanded(context, graph.entries);
  Index* rows = expanded.data();
  for_each_entry(
      context, "kola::Pattern::expand_rows", graph, KOLA_LAMBDA(Index row, Offset k) { rows[k] = row; });
  return expanded;
}

std::optional<GraphArrays> symmetrize(const Context& context, const Graph& graph) {
  const auto test = KOLA_LAMBDA(Index row, Offset k, First & unpaired) {
    const Index column = graph.columns[k];
    if (column >= graph.rows || (column != row && graph.find(column, row) < 0)) unpaired.add(k);
  };
  if (!reduce_entries<First>(context, "kola::Pattern::test_symmetry", graph, test).found()) return std::nullopt;
  const CoordinateArrays entries(context, graph.entries, {});
  Index* rows = entries.rows.data();
  Index* columns = entries.columns.data();
  for_each_entry(
      context, "kola::Pattern::list_inside", graph, KOLA_LAMBDA(Index row, Offset k) {
        rows[k] = row;
        columns[k] = graph.columns[k] < graph.rows ? graph.columns[k] : row;
      });
  return compress_coordinates(context, {graph.rows, graph.rows, graph.entries, rows, columns}, true).rows;
}

}  // namespace kola::detail
