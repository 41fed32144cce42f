// The machinery behind option_table(): how one option is written as text, read back and checked.
#pragma once

#include <functional>
#include <kola/base/error.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kola::detail {

/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as `number`.
std::string format_number(double number);

/// The candidate that the fewest edits turn into `word`.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// The values that an option can take. `parse` gives nothing for text outside them.
template <class Value>
struct Domain {
  std::string range;
  std::function<std::optional<Value>(std::string_view)> parse;
  std::function<std::string(const Value&)> format;
};

/// Both ends are included. `most` may be infinite.
Domain<double> numbers(double least, double most);
Domain<int> integers(int least, int most);

Domain<double> positive_numbers();

template <class Value>
Domain<Value> choices(const std::vector<std::pair<std::string, Value>>& names) {
  std::string range;
  for (const auto& choice : names) range += (range.empty() ? "" : "|") + choice.first;
  const auto shared = std::make_shared<const std::vector<std::pair<std::string, Value>>>(names);
  const auto parse = [shared](std::string_view text) -> std::optional<Value> {
    for (const auto& [name, value] : *shared)
      if (name == text) return value;
    return std::nullopt;
  };
  const auto format = [shared](const Value& wanted) -> std::string {
    for (const auto& [name, value] : *shared)
      if (value == wanted) return name;
    return "?";
  };
  return {range, parse, format};
}

inline Domain<bool> booleans() { return choices<bool>({{"true", true}, {"false", false}}); }

/// `domain`, with `word` for an unset value.
template <class Value>
Domain<std::optional<Value>> or_unset(const std::string& word, const Domain<Value>& domain) {
  using Optional = std::optional<Value>;
  const auto parse = [parse_value = domain.parse, word](std::string_view text) -> std::optional<Optional> {
    if (text == word) return std::make_optional(Optional());
    if (const Optional value = parse_value(text)) return std::make_optional(value);
    return std::nullopt;
  };
  const auto format = [format_value = domain.format, word](const Optional& value) {
    return value ? format_value(*value) : word;
  };
  return {word + "|" + domain.range, parse, format};
}

template <class Value>
Domain<std::optional<Value>> or_auto(const Domain<Value>& domain) {
  return or_unset("auto", domain);
}

/// One row of the table. It refers to the member that it sets.
struct Option {
  template <class Value>
  Option(std::string name, Value& member, const Domain<Value>& domain, std::string meaning)
      : key(std::move(name)),
        range(domain.range),
        description(std::move(meaning)),
        is_integer(std::is_same_v<Value, int> || std::is_same_v<Value, std::optional<int>>) {
    get = [&member, format = domain.format] { return format(member); };
    set = [&member, domain, label = key](std::string_view text) {
      const std::optional<Value> value = domain.parse(text);
      if (!value) throw OptionError("option ", label, " cannot be '", text, "'. It takes ", domain.range, ".");
      member = *value;
    };
  }

  std::string key, range, description;
  bool is_integer;
  std::function<std::string()> get;
  std::function<void(std::string_view)> set;  ///< @throws OptionError
};

using OptionList = std::vector<Option>;

/// @throws OptionError if a member was given a value outside its range.
void check_ranges(const OptionList& options);

/// @throws OptionError, which suggests the nearest key.
const Option& find_option(const OptionList& options, std::string_view key);

/// Checks a struct for which an overload of list_options exists.
template <class Settings, class... Arguments>
Settings checked(Settings settings, const Arguments&... arguments) {
  check_ranges(list_options(settings, arguments...));
  return settings;
}

}  // namespace kola::detail
