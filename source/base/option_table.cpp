#include "base/option_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

namespace kola::detail {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string format_number(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  // A word that is the end of a key, as "restart" is of "gmres.restart", means that key.
  const auto distance = [word](std::string_view key) {
    return std::min(edit_distance(word, key), edit_distance(word, key.substr(key.find('.') + 1)) + 1);
  };
  return *std::min_element(candidates.begin(), candidates.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

Domain<double> numbers(double least, double most) {
  const auto parse = [=](std::string_view text) {
    const std::optional<double> number = parse_number(text);
    return number && *number >= least && *number <= most ? number : std::nullopt;
  };
  return {std::isinf(most) ? join(least, " or more") : join(least, " to ", most), parse, format_number};
}

Domain<int> integers(int least, int most) {
  const auto parse = [within = numbers(least, most).parse](std::string_view text) -> std::optional<int> {
    const std::optional<double> number = within(text);
    if (!number || *number != std::trunc(*number)) return std::nullopt;
    return static_cast<int>(*number);
  };
  return {join(least, " to ", most), parse, [](int number) { return std::to_string(number); }};
}

Domain<double> positive_numbers() {
  Domain<double> domain = numbers(std::numeric_limits<double>::denorm_min(), INFINITY);
  domain.range = "above 0";
  return domain;
}

void check_ranges(const OptionList& options) {
  for (const Option& option : options) option.set(option.get());
}

const Option& find_option(const OptionList& options, std::string_view key) {
  std::vector<std::string> keys;
  for (const Option& option : options) {
    if (option.key == key) return option;
    keys.push_back(option.key);
  }
  throw OptionError("there is no option '", key, "'. Did you mean ", nearest_word(key, keys), "?");
}

}  // namespace kola::detail
