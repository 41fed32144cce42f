#include "io/file_format.hpp"

#include "io/cells.hpp"
#include "io/fields.hpp"
#include "io/header.hpp"
#include "io/other_formats.hpp"
#include "io/table.hpp"

namespace kola::detail {
namespace {

/// Whether the cells may be a row, a column and a value.
bool may_be_triplet(const std::vector<std::string_view>& cells) {
  const auto is_index = [](std::string_view cell) {
    double number = 0;
    return parse_real(cell, number) == nullptr && number >= 0 && number == std::trunc(number);
  };
  return cells.size() == 3 && is_index(cells[0]) && is_index(cells[1]);
}

bool has_two_more_rows(LineReader& lines) {
  int rows = 0;
  for (std::optional<std::string_view> line; rows < 3 && (line = lines.next());)
    if (!content_of_row(*line).empty()) ++rows;
  return rows == 2;
}

}  // namespace

FileFormat identify_format(LineReader& lines) {
  const std::string_view start = lines.start();
  const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string_view::npos) return start.empty() ? FileFormat::table : FileFormat::matrix_market;
  const std::string text = lower_case(start.substr(first, 4096));
  // %%Word is a banner, though perhaps misspelt, while %% alone opens a MATLAB comment.
  const bool has_banner =
      text.find("%matrixmarket") == 0 || (text.find("%%") == 0 && text.find_first_of("% \t\r\n", 2) != 2);
  if (has_banner) return FileFormat::matrix_market;
  if (const std::optional<OtherFormat> format = other_format(start, lines.path()))
    throw FileError("", lines.path().string(), " is ", format->name, ", which Kola does not read. ", format->advice);
  // A misplaced banner must not pass for a table's comment, with the size line for a row.
  return text.find("%%matrixmarket") == std::string::npos ? FileFormat::table : FileFormat::matrix_market;
}

void refuse_table_as_matrix(LineReader& lines) {
  lines.end_lines_at_carriage_returns();
  std::string first_line;
  for (int headings = 0; const std::optional<std::string_view> line = lines.next();) {
    if (first_line.empty()) first_line = *line;
    const std::string_view row = content_of_row(*line);
    if (row.empty()) continue;
    if (is_heading(row)) {
      if (++headings > most_headings) break;
      continue;
    }
    const char separator = separator_of(row).value_or(',');
    std::vector<std::string_view> cells;
    split_into_cells(row, separator, cells);
    const std::int64_t first_row = lines.line_number();
    const bool has_triplets = may_be_triplet(cells);
    OtherFormat format = matrix_table_format(has_triplets, separator, first_row - 1, lines.path());
    if (has_triplets && has_two_more_rows(lines))
      format.advice += " Or is it a dense 3 x 3 matrix? " +
                       matrix_table_format(false, separator, first_row - 1, lines.path()).advice;
    lines.fail_at(first_row, "this looks like ", format.name,
                  ", but a matrix must be Matrix Market, with its banner and size line. ", format.advice);
  }
  if (first_line.empty()) lines.fail("the file is empty.");
  lines.fail_at(1, "the file begins with ", in_quotes(first_line), ". ", banner_advice);
}

}  // namespace kola::detail
