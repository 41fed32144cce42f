// One line of a table of numbers, as numpy.savetxt, MATLAB, pandas or a spreadsheet writes it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace kola::detail {

/// Without a byte-order mark, outer spaces and a comment. Empty if it then has only empty cells.
std::string_view content_of_row(std::string_view line);

/// Whether a row holds words, as a title or the columns' names do, and not numbers, however faulty.
bool is_heading(std::string_view row);

/// What separates the cells: ',', ';', a tab, or ' ' for any run of blanks. Nothing if the row cannot tell, because it
/// has one cell, or because its commas may as well lie within one number.
std::optional<char> separator_of(std::string_view row);

/// Sets `cells` to those of the row, without their quotes and outer blanks, up to the last that is not empty.
void split_into_cells(std::string_view row, char separator, std::vector<std::string_view>& cells);

/// Whether commas in these digits may separate thousands, as in 1,234.
bool may_group_thousands(std::string_view number);

struct ComplexText {
  std::string_view real;
  std::string_view imaginary;
};

/// The parts of a cell such as 1+2i, (1-2j) or 2j. Nothing for other cells.
std::optional<ComplexText> complex_parts(std::string_view cell);

}  // namespace kola::detail
