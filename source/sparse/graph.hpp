#pragma once

#include <kola/base/index.hpp>

#include "device/lanes.hpp"
#include "device/launch.hpp"
#include "sparse/host_rows.hpp"

namespace kola::detail {

/// Compressed rows without values, as kernels see them. It owns nothing.
struct Graph {
  static constexpr int entries_per_mark = 32;

  Index rows = 0;
  Offset entries = 0;
  const Offset* offsets = nullptr;
  const Index* columns = nullptr;
  const Index* marks = nullptr;        ///< Optional: the row of every 32nd entry, to speed up row_of().
  const Offset* owned_ends = nullptr;  ///< Optional: where each row's entries in the columns of other ranks start.

  KOKKOS_INLINE_FUNCTION Offset begin(Index row) const { return offsets[row]; }
  KOKKOS_INLINE_FUNCTION Offset end(Index row) const { return offsets[row + 1]; }
  KOKKOS_INLINE_FUNCTION Offset length(Index row) const { return end(row) - begin(row); }
  double mean_length() const { return static_cast<double>(entries) / larger(rows, 1); }

  /// How many of a row's entries a product can take before the halo arrives.
  KOKKOS_INLINE_FUNCTION Offset owned_length(Index row) const {
    return (owned_ends != nullptr ? owned_ends[row] : end(row)) - begin(row);
  }

  /// The first entry of a sorted row in this column or a later one.
  KOKKOS_INLINE_FUNCTION Offset first_from(Index row, Index column) const {
    if (length(row) == 0 || columns[end(row) - 1] < column) return end(row);
    return first_at_least(columns, begin(row), end(row), column);
  }

  KOKKOS_INLINE_FUNCTION Index row_of(Offset entry) const {
    const Index low = marks != nullptr ? marks[entry / entries_per_mark] : 0;
    const Index high = marks != nullptr ? marks[entry / entries_per_mark + 1] : rows - 1;
    return first_at_least(offsets + 1, low, high, entry + 1);
  }

  /// The entry at (row, column) of a sorted row, or -1. No branch depends on a column, as none could be predicted.
  KOKKOS_INLINE_FUNCTION Offset find(Index row, Index column) const {
    Offset entry = begin(row);
    Offset left = length(row);
    if (left == 0) return -1;
    for (; left > 1; left -= left / 2) entry += columns[entry + left / 2] <= column ? left / 2 : 0;
    return columns[entry] == column ? entry : -1;
  }
};

/// The owner of a Graph.
struct GraphArrays {
  Array<Offset> offsets;
  Array<Index> columns;
  Array<Index> marks = {};

  Graph graph() const {
    return {static_cast<Index>(offsets.size() - 1), static_cast<Offset>(columns.size()), offsets.data(), columns.data(),
            marks.data()};
  }
};

/// For Graph::marks. Only a GPU needs them.
Array<Index> mark_rows(const Context& context, const Graph& graph);

/// The row of one entry, for a message. Waits for the context.
Index row_of(const Context& context, const Graph& graph, std::int64_t entry);

/// Waits for the context.
inline HostGraph to_host(const Context& context, const Graph& graph) {
  return {download(context, graph.offsets, static_cast<std::size_t>(graph.rows) + 1),
          download(context, graph.columns, graph.entries)};
}

/// How many threads should share a row: about its mean length on a GPU, so rows × lanes fits an Offset.
inline int lanes_per_row(const Graph& graph) {
  int lanes = 1;
  while (on_gpu && lanes < most_lanes && std::int64_t{graph.rows} * lanes * 2 <= graph.entries) lanes *= 2;
  return lanes;
}

/// A GPU gives each entry a thread, so that reads coalesce and long rows cost nothing extra. A CPU loops by row.
template <class Body>
struct EntryVisitor {
  Graph graph;
  Body body;

  Offset threads() const { return on_gpu ? graph.entries : graph.rows; }

  template <class... Result>
  KOKKOS_INLINE_FUNCTION void operator()(Offset thread, Result&... result) const {
    if constexpr (on_gpu) {
      body(graph.row_of(thread), thread, result...);
    } else {
      const auto row = static_cast<Index>(thread);
      for (Offset entry = graph.begin(row); entry < graph.end(row); ++entry) body(row, entry, result...);
    }
  }
};

/// Calls body(row, entry) for each entry.
template <class Body>
void for_each_entry(const Context& context, const char* label, const Graph& graph, const Body& body) {
  const EntryVisitor<Body> visitor{graph, body};
  for_each(context, label, visitor.threads(), visitor);
}

/// Calls term(row, entry, result) for each entry. Waits for the context.
template <class Result, class Term>
Result reduce_entries(const Context& context, const char* label, const Graph& graph, const Term& term) {
  const EntryVisitor<Term> visitor{graph, term};
  return reduce_to_host<Result>(context, label, visitor.threads(), visitor);
}

}  // namespace kola::detail
