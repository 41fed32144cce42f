#include "io/cells.hpp"

#include <algorithm>
#include <regex>

#include "io/fields.hpp"

namespace kola::detail {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view trimmed(std::string_view text, const char* blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view without_enclosing(std::string_view text, char opening, char closing) {
  const bool is_enclosed = text.size() > 1 && text.front() == opening && text.back() == closing;
  return is_enclosed ? trimmed(text.substr(1, text.size() - 2), " ") : text;
}

/// std::regex recurses for each character, so it sees only what is short enough to be a number.
bool number_matches(std::string_view text, const std::regex& pattern) {
  constexpr std::size_t longest_number = 100;
  return text.size() <= longest_number && std::regex_match(text.begin(), text.end(), pattern);
}

bool begins_with_spreadsheet_error(std::string_view text) {
  const std::initializer_list<std::string_view> errors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
  return std::any_of(errors.begin(), errors.end(),
                     [text](auto error) { return text.substr(0, error.size()) == error; });
}

bool has_outside_quotes(std::string_view row, char wanted) {
  bool is_quoted = false;
  for (const char letter : row) {
    if (letter == '"') is_quoted = !is_quoted;
    if (letter == wanted && !is_quoted) return true;
  }
  return false;
}

/// Whether a word has no comma, or only such as lie within one number: 1,5 or 1.234,5 or 1,234.5.
bool may_be_one_number(std::string_view word) {
  static const std::regex decimal_comma(R"([+-]?(\d+,\d+([eE][+-]?\d+)?|\d{1,3}(\.\d{3})+,\d+))");
  return word.find(',') == nowhere || number_matches(word, decimal_comma) || may_group_thousands(word);
}

/// Nobody writes a column of whole numbers as -0 or 05, or with ten digits and more.
bool has_certain_decimal_comma(std::string_view word) {
  static const std::regex certain(R"((-0,\d+|[+-]?\d+,(0\d+|\d{10,}))([eE][+-]?\d+)?)");
  return number_matches(word, certain);
}

}  // namespace

std::string_view content_of_row(std::string_view line) {
  line = without_byte_order_mark(line);
  // A % after a number is more likely a percentage than a comment.
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == nowhere || line[first] == '%') return {};
  if (line[first] == '#' && !begins_with_spreadsheet_error(line.substr(first))) return {};
  line = trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))), " \r");
  return line.find_first_not_of(",;\"\t ") == nowhere ? std::string_view() : line;
}

bool is_heading(std::string_view row) {
  const std::string text = lower_case(row);
  const std::size_t letter = text.find_first_of("abcdefghijklmnopqrstuvwxyz");
  if (text.find_first_of("0123456789") < letter) return false;
  if (letter == nowhere) return true;
  const std::string word = text.substr(letter, text.find_first_of(",;\"\t +-", letter) - letter);
  return word != "nan" && word != "na" && word != "inf" && word != "infinity";
}

std::optional<char> separator_of(std::string_view row) {
  if (row.find_first_of(",;\t ") == nowhere) return std::nullopt;
  if (has_outside_quotes(row, ';')) return ';';
  if (has_outside_quotes(row, ',')) {
    std::vector<std::string_view> words;
    split_into_cells(row, ' ', words);
    if (!std::all_of(words.begin(), words.end(), may_be_one_number)) return ',';
    if (words.size() == 1 && !has_certain_decimal_comma(words.front())) return std::nullopt;
  }
  return has_outside_quotes(row, '\t') ? '\t' : ' ';
}

void split_into_cells(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool is_quoted = false;
  for (std::size_t first = 0, end = 0; end <= row.size(); ++end) {
    if (end < row.size()) {
      if (row[end] == '"') is_quoted = !is_quoted;
      if (is_quoted || (row[end] != separator && (separator != ' ' || row[end] != '\t'))) continue;
    }
    const std::string_view cell = trimmed(row.substr(first, end - first), " \t");
    if (separator != ' ' || !cell.empty())
      cells.push_back(without_enclosing(without_enclosing(cell, '"', '"'), '\'', '\''));
    first = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool may_group_thousands(std::string_view number) {
  static const std::regex grouped(R"([+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?)");
  return number_matches(number, grouped);
}

std::optional<ComplexText> complex_parts(std::string_view cell) {
  cell = without_enclosing(cell, '(', ')');
  if (cell.size() < 2 || (cell.back() != 'i' && cell.back() != 'j')) return std::nullopt;
  cell.remove_suffix(1);
  for (std::size_t sign = cell.find_first_of("+-", 1); sign != nowhere; sign = cell.find_first_of("+-", sign + 1)) {
    if (cell[sign - 1] == 'e' || cell[sign - 1] == 'E') continue;
    // Some versions of NumPy write 1+-2j.
    return ComplexText{cell.substr(0, sign), cell.substr(cell.substr(sign, 2) == "+-" ? sign + 1 : sign)};
  }
  return ComplexText{"0", cell};
}

}  // namespace kola::detail
