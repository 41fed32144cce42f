// Entries within a rank's own block stay on the device. The others are few, so the host sorts them out.
#include "sparse/input/distribute.hpp"

#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

struct GlobalEntry {
  GlobalIndex row;
  GlobalIndex column;
  Offset source;  ///< As in InputMap.
};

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

/// Those of the given entries that lie in the rank's own block, and the `others`.
CompressedEntries compress_rows(const Shape& shape, const GivenEntries& given, const HostCoordinates& others,
                                Index all_columns) {
  const Context& context = shape.range.context();
  Offset total = 0;
  const Array<Offset> counts = count_side(context, given, true, total);
  const CoordinateArrays arrays(context, total, others);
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
  return arrays.compress(shape.range.locally_owned_size(), all_columns, given.size);
}

}  // namespace

SharedPattern distribute(const Shape& shape, const GlobalCoordinates& entries) {
  const Context& context = shape.range.context();
  const Communicator& ranks = context.communicator();
  const auto size = static_cast<Offset>(entries.rows.size());
  GivenEntries given{entries.rows.data(),     entries.columns.data(),  size, size,
                     OwnedRange(shape.range), OwnedRange(shape.domain)};

  std::vector<GlobalEntry> others;
  Mail<GlobalEntry> foreign;
  Mail<Offset> picks;
  collectively(ranks, [&] {
    if (shape.triangle != Triangle::general) given.count = checked_entry_count(2 * entries.rows.size());
    for (const GlobalEntry& entry : entries_outside(context, given)) {
      const int owner = shape.range.owner(entry.row);
      (owner == ranks.rank() ? others : foreign[owner]).push_back(entry);
      if (owner != ranks.rank()) picks[owner].push_back(entry.source);
    }
  });
  const Mail<GlobalEntry> arrived = deliver(ranks, foreign);

  return made_collectively(ranks, [&] {
    std::size_t source = entries.rows.size();
    for (const auto& [rank, letter] : arrived)
      for (const GlobalEntry& entry : letter)
        others.push_back({entry.row, entry.column, checked_entry_count(source++)});

    std::vector<GlobalIndex> ghosts;
    for (const GlobalEntry& entry : others)
      if (!given.domain.holds(entry.column)) ghosts.push_back(entry.column);
    sort_and_merge(ghosts);

    const Index owned = shape.domain.locally_owned_size();
    HostCoordinates local;
    for (const auto& [row, column, origin] : others)
      local.add(row - given.range.first,
                given.domain.holds(column) ? column - given.domain.first : owned + place_in(ghosts, column), origin);
    CompressedEntries compressed = compress_rows(shape, given, local, owned + static_cast<Index>(ghosts.size()));
    compressed.input.shipment = std::make_shared<Route>(context, picks, places_in_turn(arrived, size));
    return make_pattern(shape, std::move(compressed.rows), std::move(compressed.input), std::move(ghosts));
  });
}

}  // namespace kola::detail
