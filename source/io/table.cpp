#include "io/table.hpp"

#include <limits>
#include <type_traits>
#include <utility>

#include "io/table_builder.hpp"

namespace kola::detail {
namespace {

/// pandas names unnamed columns by number, after its index: ",0,1".
bool numbers_the_columns(std::string_view row) {
  std::string expected;
  for (int column = 0; expected.size() < row.size(); ++column) expected += row.front() + std::to_string(column);
  return row == expected && row.find_first_of(",;\t") == 0;
}

/// As in "x,y", which settles that 1,5 below it is two numbers. "Force, N" does not.
bool names_columns_by_commas(std::string_view heading) {
  std::vector<std::string_view> names;
  split_into_cells(heading, ',', names);
  return names.size() > 1 && heading.find(", ") == std::string_view::npos;
}

/// Separates headings from rows. Ambiguous rows such as 1,5 wait until a later one shows what separates the cells.
class TableReader {
 public:
  TableReader(const LineReader& lines, GlobalIndex most_rows) : lines_(lines), most_rows_(most_rows), table_(lines) {}

  GlobalIndex rows() const { return rows_; }

  void take(std::string_view row) {
    if (rows_ == 0 && numbers_the_columns(heading_.text) && row.front() == heading_.text.front()) {
      // No index follows, so that was a row of numbers after an empty column.
      const TextOnLine first = std::exchange(heading_, {});
      take_row(first.text, first.line);
    }
    if (rows_ == 0 && headings_ < most_headings && (is_heading(row) || numbers_the_columns(row))) {
      heading_ = {std::string(row), lines_.line_number()};
      ++headings_;
    } else {
      take_row(row, lines_.line_number());
    }
  }

  Table finish() {
    if (rows_ == 0 && most_rows_ > 0)
      lines_.fail("the file has no row that begins with a number. It should be Matrix Market, or a column of numbers.");
    if (!ambiguous_rows_.empty())
      lines_.fail_at(ambiguous_rows_.front().line, in_quotes(ambiguous_rows_.front().text),
                     " is ambiguous: it is one number with a decimal comma or thousands separators, or several "
                     "numbers. Write decimals with a point, or name the columns in a first line such as 'x,y'.");
    Table table = table_.finish();
    table.heading = heading_.text;
    return table;
  }

 private:
  void take_row(std::string_view row, std::int64_t line) {
    if (++rows_ > most_rows_)
      lines_.fail_at(line, "the table has more than ", most_rows_, " rows, where ", most_rows_, " are needed at most.",
                     headings_ == 0 ? " A header line must begin with a word or #, so give pandas header=False." : "");
    if (!separator_) separator_ = separator_of(row);
    const bool is_ambiguous = !separator_ && row.find(',') != std::string_view::npos;
    if (is_ambiguous && names_columns_by_commas(heading_.text)) separator_ = ',';
    if (!separator_ && (is_ambiguous || !ambiguous_rows_.empty())) {
      ambiguous_rows_.push_back({std::string(row), line});
      return;
    }
    for (const TextOnLine& earlier : ambiguous_rows_)
      table_.add_row(earlier.text, separator_.value_or(' '), heading_.text, earlier.line);
    ambiguous_rows_.clear();
    table_.add_row(row, separator_.value_or(' '), heading_.text, line);
  }

  const LineReader& lines_;
  GlobalIndex most_rows_;
  TableBuilder table_;
  TextOnLine heading_{};  // the last
  int headings_ = 0;
  GlobalIndex rows_ = 0;
  std::optional<char> separator_;
  std::vector<TextOnLine> ambiguous_rows_;
};

}  // namespace

Table read_table(LineReader& lines, std::optional<GlobalIndex> most_rows, const ReadProgress& progress) {
  constexpr GlobalIndex rows_between_reports = 1 << 16;
  const GlobalIndex limit = most_rows.value_or(std::numeric_limits<Index>::max() - 1);
  lines.end_lines_at_carriage_returns();
  TableReader reader(lines, limit);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string_view row = content_of_row(*line);
    if (row.empty()) continue;
    if (progress && reader.rows() % rows_between_reports == 0 && limit > 0)
      progress(static_cast<double>(reader.rows()) / static_cast<double>(limit));
    reader.take(row);
  }
  return reader.finish();
}

std::vector<HostValues> columns_of(const Table& table) {
  std::vector<HostValues> columns;
  std::visit(
      [&](const auto& values) {
        for (GlobalIndex column = 0; column < table.n; ++column) {
          std::decay_t<decltype(values)> picked(table.m);
          for (GlobalIndex row = 0; row < table.m; ++row) picked[row] = values[row * table.n + column];
          columns.emplace_back(std::move(picked));
        }
      },
      table.values);
  return columns;
}

CoordinateMatrix entries_of(Table table) {
  CoordinateMatrix matrix{table.m, table.n, {}, {}, std::move(table.values)};
  for (Index row = 0; row < table.m; ++row)
    for (Index column = 0; column < table.n; ++column) {
      matrix.rows.push_back(row);
      matrix.columns.push_back(column);
    }
  return matrix;
}

}  // namespace kola::detail
