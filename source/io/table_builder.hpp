// From the cells of a table's rows to its numbers. Every fault is a FileError at its line.
#pragma once

#include <algorithm>

#include "io/cells.hpp"
#include "io/fields.hpp"
#include "io/table.hpp"

namespace kola::detail {

struct TextOnLine {
  std::string text;
  std::int64_t line;
};

/// Parses a table's numbers, which have decimal points or decimal commas throughout.
class DecimalParser {
 public:
  explicit DecimalParser(const LineReader& lines) : lines_(lines) {}

  /// Semicolons separate cells where commas are taken for decimals.
  void expect_commas() { commas_are_decimal_ = true; }

  double parse(std::string_view text, std::int64_t line) {
    const std::size_t comma = text.find(',');
    const bool has_point = text.find('.') != std::string_view::npos;
    std::string with_point;
    if (comma != std::string_view::npos) {
      if (has_point || comma != text.rfind(','))
        lines_.fail_at(line, in_quotes(text), " is not one plain number. Save the table without thousands separators.");
      if (!first_comma_) first_comma_ = {std::string(text), line};
      commas_are_decimal_ = commas_are_decimal_ || !may_group_thousands(text);
      (with_point = text)[comma] = '.';
    }
    double number = 0;
    if (const char* fault = parse_real(with_point.empty() ? text : with_point, number))
      lines_.fail_at(line, "the value is ", in_quotes(text), ", which is ", fault, ".");
    if (has_point && !first_point_) first_point_ = {std::string(text), line};
    if (first_point_ && first_comma_)
      lines_.fail_at(first_comma_->line, in_quotes(first_comma_->text), " has a comma, but ",
                     in_quotes(first_point_->text), " on line ", first_point_->line,
                     " has a point. Write all decimals with a point, and no thousands separators.");
    return number;
  }

  /// Only the whole file shows whether 1,234 is near one or over a thousand.
  void finish() const {
    if (first_comma_ && !commas_are_decimal_)
      lines_.fail_at(first_comma_->line, in_quotes(first_comma_->text),
                     " is ambiguous: it has a decimal comma or a thousands separator. Write decimals with a point, and "
                     "no thousands separators.");
  }

 private:
  const LineReader& lines_;
  std::optional<TextOnLine> first_comma_;
  std::optional<TextOnLine> first_point_;
  bool commas_are_decimal_ = false;
};

/// Collects the numbers of rows that must all fill the same columns.
class TableBuilder {
 public:
  explicit TableBuilder(const LineReader& lines) : lines_(lines), decimals_(lines) {}

  void add_row(std::string_view row, char separator, std::string_view heading, std::int64_t line) {
    split_into_cells(row, separator, cells_);
    if (rows_ == 0) take_layout(separator, heading, line);
    check_layout(line);
    if (has_index_) check_index(line);
    for (std::size_t c = has_index_ ? 1 : 0; c < cells_.size(); ++c)
      if (filled_[c]) add_cell(cells_[c], line);
    ++rows_;
  }

  Table finish() {
    decimals_.finish();
    if (imaginary_.empty()) return {rows_, columns_, std::move(real_)};
    imaginary_.resize(real_.size());
    std::vector<std::complex<double>> values(real_.size());
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = {real_[k], imaginary_[k]};
    return {rows_, columns_, std::move(values)};
  }

 private:
  void take_layout(char separator, std::string_view heading, std::int64_t line) {
    first_line_ = line;
    if (separator == ';') decimals_.expect_commas();
    for (const std::string_view cell : cells_) filled_.push_back(!cell.empty());
    columns_ = std::count(filled_.begin(), filled_.end(), true);
    // pandas and R number the rows, under an empty name.
    std::vector<std::string_view> names;
    split_into_cells(heading, separator, names);
    if (columns_ < 2 || !filled_.front() || names.size() != cells_.size()) return;
    const std::string name = lower_case(names.front());
    has_index_ = name.empty() || name == "index" || name == "id" || name == "row" || name == "node";
    if (has_index_) --columns_;
  }

  void check_layout(std::int64_t line) const {
    if (rows_ > 0 && columns_ > most_vectors)
      lines_.fail_at(line, "the table has ", columns_, " columns, where 1 to ", most_vectors, " columns are needed.");
    for (std::size_t c = 0; c < std::max(cells_.size(), filled_.size()); ++c) {
      const bool is_filled = c < cells_.size() && !cells_[c].empty();
      if (is_filled != (c < filled_.size() && filled_[c]))
        lines_.fail_at(line, "column ", c + 1, is_filled ? " holds " + in_quotes(cells_[c]) : " is empty",
                       ", but on line ", first_line_, is_filled ? " it is empty" : " it is not",
                       ". Give each row a number in every column.");
    }
  }

  void check_index(std::int64_t line) {
    const double index = decimals_.parse(cells_.front(), line);
    if (rows_ == 0) first_index_ = index == 0 ? 0 : 1;
    if (index != static_cast<double>(first_index_ + rows_))
      lines_.fail_at(line, "the first column numbers the rows, but holds ", in_quotes(cells_.front()), " where ",
                     first_index_ + rows_, " is due. Sort the rows, or remove that column.");
  }

  void add_cell(std::string_view cell, std::int64_t line) {
    const std::optional<ComplexText> parts = complex_parts(cell);
    if (parts) {
      imaginary_.resize(real_.size());
      imaginary_.push_back(decimals_.parse(parts->imaginary, line));
    }
    real_.push_back(decimals_.parse(parts ? parts->real : cell, line));
  }

  const LineReader& lines_;
  DecimalParser decimals_;
  std::vector<std::string_view> cells_;
  std::vector<bool> filled_;  // in the first row, which is on `first_line_`
  std::int64_t first_line_ = 0;
  bool has_index_ = false;
  GlobalIndex first_index_ = 0;
  GlobalIndex rows_ = 0;
  GlobalIndex columns_ = 1;
  std::vector<double> real_;
  std::vector<double> imaginary_;  // up to the last complex cell
};

}  // namespace kola::detail
