#pragma once

#include <kola/parallel/partition.hpp>

#include "parallel/route.hpp"
#include "sparse/node_blocks.hpp"

namespace kola::detail {

struct Shape {
  Partition range;
  Partition domain;
  Triangle triangle;
};

/// The entries of a rank's rows whose columns other ranks own.
struct CouplingPattern {
  std::vector<Index> rows;  ///< Those that have such entries, ascending.
  Array<Index> device_rows;
  Partition domain;     ///< With those columns as its ghosts, ascending.
  SharedPattern block;  ///< Of those rows by those ghosts.

  /// Appends to the caller's values those that other ranks were given for this one's rows. The input of both
  /// blocks is the result.
  Route shipment;
};

/// The sparsity of one rank's rows.
struct RankPattern {
  SharedPattern local;                              ///< The columns that the rank owns.
  std::shared_ptr<const CouplingPattern> coupling;  ///< Null on one rank.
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
RankPattern split_rows(const Shape& shape, const GlobalCsr& rows);

/// Sends each entry, which must be within range, to the owner of its row. Collective.
RankPattern distribute(const Shape& shape, const GlobalCoordinates& entries);

/// The pattern of the transpose. Its input is the values of the local block, then of the coupling block.
RankPattern transposed_pattern(const Partition& range, const Partition& domain, const RankPattern& pattern);

}  // namespace kola::detail
