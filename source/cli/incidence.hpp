// The discrete gradient and curl on the host. Rank 0 has all their entries, and the others have none.
#pragma once

#include "cli/first_rank.hpp"

namespace kola::cli {

struct Incidence {
  CoordinateMatrix entries;  ///< Without columns if there is no such matrix.
  Index owned_columns = 0;   ///< Of this rank.
};

/// @throws FileError, InputError
Incidence read_incidence(const std::string& file, const char* name, GlobalIndex rows);

/// How the ranks share some rows or columns, which rank 0 alone knows.
struct Sharing {
  std::vector<Index> order;  ///< The old number for each new one, unless they are the same.
  Starts starts;
};

/// Renumbers the rows by `sharing`, and gives each column to the rank of its first row. `sharing` then becomes that of
/// the columns. Collective.
Incidence follow_rows(const Communicator& ranks, const Incidence& whole, Sharing& sharing);

}  // namespace kola::cli
