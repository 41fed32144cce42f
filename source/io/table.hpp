// Tables of numbers in text, such as CSV, with a vector in each column.
#pragma once

#include <kola/io/matrix_market.hpp>
#include <string>

namespace kola::detail {

class LineReader;

/// In one file, of either format.
inline constexpr GlobalIndex most_vectors = 1000;

/// Lines of titles and column names above a table's first row.
inline constexpr int most_headings = 20;

struct Table {
  GlobalIndex m = 0;
  GlobalIndex n = 1;
  HostValues values;         ///< By row, then column.
  std::string heading = {};  ///< The last line of words above the rows.
};

/// Reads a whole file. It stops at the first row past `most_rows`, and at a second row of over `most_vectors` columns.
/// @throws FileError, also if the file can be read in two ways.
Table read_table(LineReader& lines, std::optional<GlobalIndex> most_rows, const ReadProgress& progress);

std::vector<HostValues> columns_of(const Table& table);

CoordinateMatrix entries_of(Table table);

/// As read_matrix, for a file that may also be a table of up to `most_rows` rows.
CoordinateMatrix read_matrix_or_table(const std::filesystem::path& path, GlobalIndex most_rows,
                                      const ReadProgress& progress);

/// As write_vectors, but a line for each row and nothing else. A complex number is written as 1.5-2.0j.
void write_table(const std::filesystem::path& path, const std::vector<HostValues>& columns, char separator);

}  // namespace kola::detail
