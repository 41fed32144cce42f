#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <istream>
#include <kola/base/error.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace example {

/// The words of a text, line by line. It knows its place for messages.
class Words {
 public:
  Words(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  /// Moves to the next line that is not blank. False at the end.
  bool try_next_line() {
    while (std::getline(in_, line_)) {
      rest_ = line_;
      if (++line_number_ == 1 && rest_.substr(0, 3) == "\xEF\xBB\xBF") rest_.remove_prefix(3);
      if (rest_.find_first_not_of(blanks) != std::string_view::npos) return true;
    }
    rest_ = {};
    return false;
  }

  Words& next_line() {
    if (!try_next_line()) fail("the file ends early.");
    return *this;
  }

  /// Empty at the end of the line.
  std::string_view word() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    const std::string_view found = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(found.size());
    return found;
  }

  template <class Number = std::int64_t>
  Number number(const char* what) {
    const std::string_view text = word();
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(static_cast<double>(value)))
      fail("expected ", what, ", but found '", text, "'.");
    return value;
  }

  /// A fault in a last line that lacks its newline is taken for a cut.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    if (in_.eof()) throw kola::FileError("", name_, " is cut off at line ", line_number_, ". Save or copy it again.");
    throw kola::FileError("", name_, ", line ", line_number_, ": ", parts...);
  }

 private:
  static constexpr const char* blanks = " \t\r";

  std::istream& in_;
  std::string name_, line_;
  std::string_view rest_;
  std::int64_t line_number_ = 0;
};

}  // namespace example
