#pragma once

#include <kola/parallel/partition.hpp>

#include "device/array.hpp"

namespace kola::detail {

/// Some of each rank's rows, in a new order. No row changes its rank.
struct Subset {
  /// Collective, as are the next.
  static Subset of(const Partition& whole, Array<Index> picks);

  /// The rows whose mark is `wanted`, in their order.
  static Subset marked(const Partition& whole, const std::uint8_t* marks, std::uint8_t wanted);

  static Subset all(const Partition& whole);

  Partition partition;
  Array<Index> picks;   ///< The old number of each new row.
  Array<Index> places;  ///< The new number of each old row, or −1.
};

/// Factors for the rows and columns of a matrix, by their old numbers.
struct Scales {
  bool apply = false;  ///< A rank without rows could not tell from the pointers.
  const double* rows = nullptr;
  const double* columns = nullptr;
};

}  // namespace kola::detail
