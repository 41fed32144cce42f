#pragma once

#include <charconv>
#include <cmath>
#include <kola/base/index.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "io/line_reader.hpp"

namespace kola::detail {

/// `text` in quotes for a message: shortened, and with all but printable ASCII as \xNN.
std::string excerpt(std::string_view text);

/// The blank-separated fields of one line, taken from left to right. A fault is a FileError at that line.
///
/// Numbers in C's own notation are parsed in place; other spellings and all faults take a slower path.
class Fields {
 public:
  Fields(std::string_view line, const LineReader& source)
      : next_(line.data()), end_(line.data() + line.size()), source_(source) {
    skip_blanks();
  }

  /// Whether nothing but a comment is left.
  bool exhausted() const { return next_ == end_ || *next_ == '%'; }

  /// Empty at the end of the line.
  std::string_view word();

  /// `meaning` names the field in a message, as in "the row index".
  GlobalIndex integer(const char* meaning) {
    GlobalIndex number = 0;
    return accept(std::from_chars(next_, end_, number)) ? number : unusual_integer(meaning);
  }

  /// A finite number.
  double real(const char* meaning) {
    double number = 0;
    const std::from_chars_result result = std::from_chars(next_, end_, number);
    return std::isfinite(number) && accept(result) ? number : unusual_real(meaning);
  }

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

  void skip_blanks() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
  }

  /// Moves past a number that filled its whole field.
  bool accept(std::from_chars_result result) {
    if (result.ec != std::errc() || (result.ptr != end_ && !is_blank(*result.ptr))) return false;
    next_ = result.ptr;
    skip_blanks();
    return true;
  }

  GlobalIndex unusual_integer(const char* meaning);
  double unusual_real(const char* meaning);
  double to_real(std::string_view field, const char* meaning) const;

  const char* next_;
  const char* end_;
  const LineReader& source_;
};

/// The next line that is neither blank nor a comment, or nothing at the end of the file.
inline std::optional<Fields> next_fields(LineReader& lines) {
  while (const std::optional<std::string_view> line = lines.next())
    if (const Fields fields(*line, lines); !fields.exhausted()) return fields;
  return std::nullopt;
}

}  // namespace kola::detail
