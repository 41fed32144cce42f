#pragma once

#include "algebra/pattern.hpp"

namespace kola::detail {

/// A row and a column for each entry, on the device, all within range.
struct Coordinates {
  Index row_count;
  Index column_count;
  Offset size;
  const Index* rows;
  const Index* columns;
};

/// Sorts entries and merges duplicates. With `mirrored`, each entry off the diagonal also stands at its
/// transposed place. @throws InputError if that gives more entries than Offset can count.
SharedPattern tidy_pattern(const Context& context, const Coordinates& entries, bool mirrored);

/// The row of each entry.
Array<Index> expand_rows(const Context& context, const Graph& graph);

/// The pattern of the transpose, whose input is the original's values.
SharedPattern transposed_pattern(const Pattern& pattern);

/// @throws InputError if `count` entries are more than Offset can count.
Offset checked_entry_count(std::size_t count);

}  // namespace kola::detail
