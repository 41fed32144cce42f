#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <kola/base/index.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "io/line_reader.hpp"

namespace kola::detail {

/// `text` in quotes for a message: shortened, and with all but printable ASCII as \xNN.
std::string in_quotes(std::string_view text);

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// Parses all of `text` as a finite number. Returns null, or on failure a reason such as "not finite".
const char* parse_real(std::string_view text, double& number);

/// The blank-separated fields of a line, taken from left to right. A fault is a FileError at that line.
///
/// Numbers in C's own notation are parsed in place; other spellings and all faults take a slower path.
class Fields {
 public:
  explicit Fields(LineReader& source) : source_(source) {}

  /// Splits `line`, which is the source's latest.
  void start(std::string_view line) {
    end_ = line.data() + line.size();
    next_ = past_blanks(line.data());
  }

  /// Starts on the source's next line that is neither blank nor a comment, if there is one.
  bool next_line() {
    while (const std::optional<std::string_view> line = source_.next()) {
      start(*line);
      if (!exhausted()) return true;
    }
    return false;
  }

  /// Whether nothing but a comment is left.
  bool exhausted() const { return next_ == end_ || *next_ == '%'; }

  /// Empty at the end of the line.
  std::string_view word();

  /// `meaning` names the field in a message, as in "the row index".
  GlobalIndex integer(const char* meaning) {
    GlobalIndex number = 0;
    return take_digits(next_, number) ? number : integer_from_real(meaning);
  }

  /// A finite number.
  double real(const char* meaning) {
    const bool is_negative = next_ != end_ && *next_ == '-';
    if (GlobalIndex whole = 0; take_digits(is_negative ? next_ + 1 : next_, whole))
      return is_negative ? -static_cast<double>(whole) : static_cast<double>(whole);
    double number = 0;
    const auto [end, error] = std::from_chars(next_, end_, number);
    return error == std::errc() && std::isfinite(number) && take_up_to(end) ? number : to_real(word(), meaning);
  }

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

  const char* past_blanks(const char* text) const {
    while (text != end_ && is_blank(*text)) ++text;
    return text;
  }

  /// Moves to the next field, if the present one ends at `end`.
  bool take_up_to(const char* end) {
    if (end != end_ && !is_blank(*end)) return false;
    next_ = past_blanks(end);
    return true;
  }

  /// Takes a field that is up to 15 digits from `first` on, which neither overflow nor round in a double.
  /// Files of short lines read much faster this way than through from_chars.
  bool take_digits(const char* first, GlobalIndex& number) {
    const char* const limit = first + std::min<std::ptrdiff_t>(end_ - first, 15);
    const char* digit = first;
    for (; digit != limit && *digit >= '0' && *digit <= '9'; ++digit) number = 10 * number + (*digit - '0');
    return digit != first && take_up_to(digit);
  }

  GlobalIndex integer_from_real(const char* meaning);
  double to_real(std::string_view field, const char* meaning) const;

  LineReader& source_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace kola::detail
