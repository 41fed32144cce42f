// Entries within a rank's own block stay on the device. The others are few, so the host sorts them out.
#include "sparse/input/distribute.hpp"

#include "sparse/input/coordinates.hpp"
#include "sparse/input/coupling.hpp"

namespace kola::detail {
namespace {

/// The caller's entries, followed by their mirror images if they form one triangle.
struct GivenEntries {
  const GlobalIndex* rows;
  const GlobalIndex* columns;
  Offset size;
  Offset count;
  OwnedRange range;
  OwnedRange domain;

  KOKKOS_INLINE_FUNCTION GlobalEntry operator[](Offset k) const {
    return k < size ? GlobalEntry{rows[k], columns[k], k} : GlobalEntry{columns[k - size], rows[k - size], ~(k - size)};
  }

  /// Whether entry k belongs in the own block, or else outside it. The diagonal has no mirror image.
  KOKKOS_INLINE_FUNCTION bool lies(Offset k, bool inside) const {
    const GlobalEntry entry = (*this)[k];
    return (k < size || entry.row != entry.column) && (range.holds(entry.row) && domain.holds(entry.column)) == inside;
  }
};

/// For each entry, how many before it lie on that side.
Array<Offset> count_side(const Context& context, const GivenEntries& given, bool inside, Offset& total) {
  Array<Offset> counts(context, static_cast<std::size_t>(given.count) + 1);
  Offset* before = counts.data();
  for_each(
      context, "kola::Pattern::count_side", given.count,
      KOLA_LAMBDA(Offset k) { before[k] = given.lies(k, inside) ? 1 : 0; });
  total = counts_to_offsets(context, before, given.count);
  return counts;
}

std::vector<GlobalEntry> entries_outside(const Context& context, const GivenEntries& given) {
  Offset total = 0;
  const Array<Offset> counts = count_side(context, given, false, total);
  const Array<GlobalEntry> selected(context, total);
  const Offset* before = counts.data();
  GlobalEntry* entries = selected.data();
  for_each(
      context, "kola::Pattern::select_outside", given.count, KOLA_LAMBDA(Offset k) {
        if (before[k] != before[k + 1]) entries[before[k]] = given[k];
      });
  return download(context, entries, selected.size());
}

SharedPattern own_block(const Shape& shape, const GivenEntries& given, const HostCoordinates& received) {
  const Context& context = shape.range.context();
  Offset total = 0;
  const Array<Offset> counts = count_side(context, given, true, total);
  const CoordinateArrays arrays(context, total, received);
  const Offset* before = counts.data();
  Index* rows = arrays.rows.data();
  Index* columns = arrays.columns.data();
  Offset* sources = arrays.sources.data();
  for_each(
      context, "kola::Pattern::select_inside", given.count, KOLA_LAMBDA(Offset k) {
        if (before[k] == before[k + 1]) return;
        const GlobalEntry entry = given[k];
        rows[before[k]] = static_cast<Index>(entry.row - given.range.first);
        columns[before[k]] = static_cast<Index>(entry.column - given.domain.first);
        sources[before[k]] = entry.source;
      });
  return arrays.tidy(shape.range.locally_owned_size(), shape.domain.locally_owned_size(), given.size);
}

/// The global coordinates of a block. `row_list` and `ghosts` are null for the local one.
void write_coordinates(const Context& context, const Graph& graph, const Index* row_list, GlobalIndex first_row,
                       const GlobalIndex* ghosts, GlobalIndex first_column, GlobalIndex* rows, GlobalIndex* columns) {
  for_each_entry(
      context, "kola::Pattern::global_coordinates", graph, KOLA_LAMBDA(Index row, Offset k) {
        rows[k] = first_row + (row_list != nullptr ? row_list[row] : row);
        columns[k] = ghosts != nullptr ? ghosts[graph.columns[k]] : first_column + graph.columns[k];
      });
}

}  // namespace

RankPattern distribute(const Shape& shape, const GlobalCoordinates& entries) {
  const Context& context = shape.range.context();
  const Communicator& ranks = context.communicator();
  const auto size = static_cast<Offset>(entries.rows.size());
  GivenEntries given{entries.rows.data(),     entries.columns.data(),  size, size,
                     OwnedRange(shape.range), OwnedRange(shape.domain)};

  std::vector<GlobalEntry> coupled;
  Mail<GlobalEntry> foreign;
  Mail<Offset> picks;
  collectively(ranks, [&] {
    if (shape.triangle != Triangle::general) given.count = checked_entry_count(2 * entries.rows.size());
    for (const GlobalEntry& entry : entries_outside(context, given)) {
      const int owner = shape.range.owner(entry.row);
      (owner == ranks.rank() ? coupled : foreign[owner]).push_back(entry);
      if (owner != ranks.rank()) picks[owner].push_back(entry.source);
    }
  });
  const Mail<GlobalEntry> arrived = deliver(ranks, foreign);

  const SharedPattern local = made_collectively(ranks, [&] {
    HostCoordinates inside;
    std::size_t source = entries.rows.size();
    for (const auto& [rank, letter] : arrived)
      for (GlobalEntry entry : letter) {
        entry.source = checked_entry_count(source++);
        if (given.domain.holds(entry.column)) {
          inside.add(entry.row - given.range.first, entry.column - given.domain.first, entry.source);
        } else {
          coupled.push_back(entry);
        }
      }
    return own_block(shape, given, inside);
  });
  return {local, make_coupling(shape, coupled, size, picks, places_in_turn(arrived, size))};
}

RankPattern transposed_pattern(const Partition& range, const Partition& domain, const RankPattern& pattern) {
  if (!pattern.coupling) return {transposed_pattern(*pattern.local), nullptr};
  const Context& context = range.context();
  const Graph local = pattern.local->graph();
  const Graph coupling = pattern.coupling->block->graph();
  const std::size_t count = static_cast<std::size_t>(local.entries) + coupling.entries;
  const GlobalCoordinates swapped{{context, count}, {context, count}};
  const Array<GlobalIndex> ghosts = upload(context, pattern.coupling->domain.ghost_indices());
  write_coordinates(context, local, nullptr, range.first_owned(), nullptr, domain.first_owned(), swapped.columns.data(),
                    swapped.rows.data());
  write_coordinates(context, coupling, pattern.coupling->device_rows.data(), range.first_owned(), ghosts.data(), 0,
                    swapped.columns.data() + local.entries, swapped.rows.data() + local.entries);
  return distribute({domain, range, Triangle::general}, swapped);
}

}  // namespace kola::detail
