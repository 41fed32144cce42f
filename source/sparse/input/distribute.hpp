#pragma once

#include <kola/parallel/partition.hpp>

#include "sparse/input/input_map.hpp"

namespace kola::detail {

struct OwnedRange {
  GlobalIndex first;
  GlobalIndex end;

  explicit OwnedRange(const Partition& partition)
      : first(partition.first_owned()), end(first + partition.locally_owned_size()) {}

  KOKKOS_INLINE_FUNCTION bool holds(GlobalIndex index) const { return index >= first && index < end; }
};

/// A global row and column for each entry, on the device.
struct GlobalCoordinates {
  Array<GlobalIndex> rows;
  Array<GlobalIndex> columns;
};

/// Compressed rows with global columns, on the device.
struct GlobalCsr {
  Array<Offset> offsets;
  Array<GlobalIndex> columns;

  /// Without the columns.
  Graph graph() const {
    return {static_cast<Index>(offsets.size() - 1), static_cast<Offset>(columns.size()), offsets.data()};
  }
};

/// For the whole rows that each rank owns, whose columns ascend and are within range. Collective.
SharedPattern split_rows(const Shape& shape, const GlobalCsr& rows);

/// Sends each entry, which must be within range, to the owner of its row. Collective.
SharedPattern distribute(const Shape& shape, const GlobalCoordinates& entries);

}  // namespace kola::detail
