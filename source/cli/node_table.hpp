// The coordinates, the fields and the near-nullspace on the host: how they are read, renumbered and shared.
#pragma once

#include <string>

#include "cli/first_rank.hpp"

namespace kola::cli {

/// `width` numbers for each node of `node_size` consecutive matrix rows. A width of zero means that there is no table.
struct NodeTable {
  int width = 0;
  int node_size = 1;
  HostValues values;  ///< By node, then column.
};

/// A vector in each column, for a matrix of `rows` rows. @throws FileError, InputError
NodeTable read_near_nullspace(const std::string& file, GlobalIndex rows);

/// Real points. Where the file repeats each for all rows of its node, one is kept. @throws FileError, InputError
NodeTable read_coordinates(const std::string& file, GlobalIndex rows);

/// Real points, one for each of a gradient's `columns`. @throws FileError, InputError
NodeTable read_vertices(const std::string& file, GlobalIndex columns);

/// A whole number for each row. @throws FileError, InputError
NodeTable read_fields(const std::string& file, GlobalIndex rows);

/// The table for a matrix whose i-th row is the former order[i]. The order must keep nodes whole.
NodeTable reorder(const NodeTable& table, const std::vector<Index>& order);

/// The nodes of rank 0's `whole` that go with this rank's rows. The shares must keep nodes whole. Collective.
NodeTable scatter(const Communicator& ranks, const NodeTable& whole, Starts row_starts);

}  // namespace kola::cli
