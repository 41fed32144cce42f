#pragma once

#include <algorithm>
#include <vector>

#include "sparse/input/input_map.hpp"

namespace kola::detail {

/// A row and a column for each entry, on the device, all within range.
struct Coordinates {
  Index row_count;
  Index column_count;
  Offset size;
  const Index* rows;
  const Index* columns;

  /// Optional, as in InputMap. Without them, entry k is the caller's k, of `size`.
  const Offset* sources = nullptr;
  Offset input_size = -1;
};

/// Sorted rows without duplicates, and which of the coordinates add up to each entry.
struct CompressedEntries {
  GraphArrays rows;
  InputMap input;
};

/// Entries that the host has put together, each with its source.
struct HostCoordinates {
  std::vector<Index> rows, columns;
  std::vector<Offset> sources;

  void add(GlobalIndex row, GlobalIndex column, Offset source) {
    rows.push_back(static_cast<Index>(row));
    columns.push_back(static_cast<Index>(column));
    sources.push_back(source);
  }
};

/// Coordinates on the device: `room` that a kernel has yet to fill, followed by the host's.
struct CoordinateArrays {
  CoordinateArrays(const Context& owner, Offset room, const HostCoordinates& host);
  CompressedEntries compress(Index row_count, Index column_count, Offset input_size) const;

  Context context;
  Array<Index> rows, columns;
  Array<Offset> sources;
};

template <class T>
void sort_and_merge(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T>
Index place_in(const std::vector<T>& sorted, GlobalIndex item) {
  return static_cast<Index>(std::lower_bound(sorted.begin(), sorted.end(), item) - sorted.begin());
}

/// Sorts entries and merges duplicates. With `mirrored`, each entry off the diagonal also stands at its
/// transposed place. @throws InputError if that gives more entries than Offset can count.
CompressedEntries compress_coordinates(const Context& context, const Coordinates& entries, bool mirrored);

/// The graph with these edges, in both directions. Waits for the context.
GraphArrays undirected_graph(const Context& context, Index nodes, const std::vector<Index>& from,
                             const std::vector<Index>& to);

/// The row of each entry.
Array<Index> expand_rows(const Context& context, const Graph& graph);

/// The graph joined with its transpose, less any columns past its rows; or none if that is the graph itself.
std::optional<GraphArrays> symmetrize(const Context& context, const Graph& graph);

/// @throws InputError if `count` entries are more than Offset can count.
Offset checked_entry_count(std::size_t count);

}  // namespace kola::detail
