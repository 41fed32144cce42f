#include "io/fields.hpp"

#include <algorithm>
#include <locale>

namespace kola::detail {
namespace {

/// Drops a leading plus, and respells Fortran's exponent, as in 1D-3.
std::string in_c_notation(std::string_view field) {
  if (field.size() > 1 && field[0] == '+' && field[1] != '-') field.remove_prefix(1);
  std::string text(field);
  if (const std::size_t exponent = text.find_first_of("dD"); exponent != std::string::npos) text[exponent] = 'e';
  return text;
}

template <class Number>
std::errc parse_whole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string shown = "'";
  for (const unsigned char byte : text.substr(0, longest)) {
    if (byte >= ' ' && byte <= '~') {
      shown += static_cast<char>(byte);
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const char letter : text) lower += std::tolower(letter, std::locale::classic());
  return lower;
}

const char* parse_real(std::string_view text, double& number) {
  const std::string in_c = in_c_notation(text);
  const std::errc error = parse_whole(in_c, number);
  if (error == std::errc::result_out_of_range) {
    // from_chars reports underflow as it does overflow, but only overflow loses anything.
    long double wide = 0;
    if (parse_whole(in_c, wide) != std::errc() || std::abs(wide) >= 1) return "outside the range of a double";
    number = static_cast<double>(wide);
  } else if (error != std::errc()) {
    return "not a number";
  }
  return std::isfinite(number) ? nullptr : "not finite";
}

std::string_view Fields::word() {
  const char* const end = std::find_if(next_, end_, is_blank);
  const std::string_view field(next_, end - next_);
  next_ = past_blanks(end);
  return field;
}

// Programs that write one table of doubles spell an index as 1.0 or 1.000e+00.
GlobalIndex Fields::integer_from_real(const char* meaning) {
  const std::string_view field = word();
  const double number = to_real(field, meaning);
  if (number != std::trunc(number)) source_.fail(meaning, " is ", in_quotes(field), ", which is not a whole number.");
  if (std::abs(number) >= 0x1p53) source_.fail(meaning, " is ", in_quotes(field), ", which is too large.");
  return static_cast<GlobalIndex>(number);
}

double Fields::to_real(std::string_view field, const char* meaning) const {
  if (field.empty()) source_.fail("the line ends before ", meaning, ".");
  double number = 0;
  if (const char* fault = parse_real(field, number)) {
    const bool has_comma = field.find(',') != std::string_view::npos;
    source_.fail(meaning, " is ", in_quotes(field), ", which is ", fault, ".",
                 has_comma ? " Write decimals with a point, and separate fields by blanks." : "");
  }
  return number;
}

}  // namespace kola::detail
