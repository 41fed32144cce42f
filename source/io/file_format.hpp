// Tells a file's format by its content, whatever its name.
#pragma once

#include "io/line_reader.hpp"

namespace kola::detail {

enum class FileFormat { matrix_market, table };

/// Any text that is not meant as Matrix Market counts as a table. No line is consumed.
/// @throws FileError for all other formats.
FileFormat identify_format(LineReader& lines);

/// A table does not declare its size, or whether it lists entries and from where it counts them. @throws FileError
[[noreturn]] void refuse_table_as_matrix(LineReader& lines);

}  // namespace kola::detail
