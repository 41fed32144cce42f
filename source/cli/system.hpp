// What a command line names, read or generated on the host.
#pragma once

#include <kola/io/matrix_market.hpp>
#include <variant>

#include "cli/arguments.hpp"

namespace kola::cli {

/// A square matrix in compressed rows.
struct CompressedMatrix {
  GlobalIndex m = 0;
  std::vector<Offset> offsets;
  std::vector<Index> columns;
  HostValues values;
};

/// All values of a system are real, or all are complex.
struct System {
  std::variant<CoordinateMatrix, CompressedMatrix> matrix;
  HostValues rhs;
  HostValues initial;

  bool is_complex() const;
};

/// The matrix alone, of any shape. @throws FileError, InputError
System load_matrix(const Arguments& arguments);

/// A square matrix with its right-hand side and initial guess. @throws FileError, InputError
System load_system(const Arguments& arguments);

}  // namespace kola::cli
