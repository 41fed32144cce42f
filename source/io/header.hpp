#pragma once

#include <kola/base/index.hpp>

#include "io/line_reader.hpp"

namespace kola::detail {

/// What a Matrix Market file's banner and size line declare.
struct Header {
  enum class Object { matrix, vector };
  enum class Format { coordinate, array };
  enum class Field { real, complex, pattern };
  enum class Symmetry { general, symmetric, skew, hermitian };

  Object object = Object::matrix;
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;

  GlobalIndex m = 0;
  GlobalIndex n = 1;
  GlobalIndex entries = 0;  ///< The lines of data that follow.
};

inline constexpr const char* banner_advice =
    "A Matrix Market file is ASCII or UTF-8 text that begins with a banner, such as "
    "'%%MatrixMarket matrix coordinate real general'.";

/// Reads up to the size line. The sizes fit Index and Offset. @throws FileError
Header read_header(LineReader& lines);

/// @throws FileError if a matrix of so many entries is more than Offset can address.
void check_entry_count(GlobalIndex entries, const LineReader& lines);

}  // namespace kola::detail
