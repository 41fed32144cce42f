// What a command line names, read or generated on the host.
#pragma once

#include <kola/base/communicator.hpp>
#include <optional>
#include <variant>

#include "cli/arguments.hpp"
#include "cli/compressed_matrix.hpp"
#include "cli/incidence.hpp"
#include "cli/node_table.hpp"

namespace kola::cli {

/// One rank's rows. All values but the coordinates and fields are real, or all are complex, on every rank alike.
struct System {
  std::variant<CoordinateMatrix, CompressedMatrix> matrix;  ///< Always compressed on several ranks.
  std::optional<CompressedMatrix> mass;
  std::vector<HostValues> rhs;
  std::vector<HostValues> initial;  ///< One for each right-hand side.
  NodeTable near_nullspace;
  NodeTable coordinates;
  NodeTable fields;
  Incidence gradient;
  Incidence curl;
  NodeTable vertices;  ///< The coordinates of the gradient's columns.

  bool is_complex() const;
};

/// The matrix alone, of any shape. Each rank generates its part of a model problem, but a file's rows are all
/// rank 0's until a Distribution shares them. Collective. @throws FileError, InputError
System load_matrix(const Arguments& arguments, const Communicator& ranks);

/// As load_matrix: a square matrix with its right-hand sides, their initial guesses, and what is known for multigrid.
System load_system(const Arguments& arguments, const Communicator& ranks);

}  // namespace kola::cli
