#include "interop/teuchos/settings.hpp"

#include <algorithm>
#include <set>

#include "solver/options.hpp"

namespace kola::detail {
namespace {

template <class... Integers>
std::optional<std::string> integer_text(const Teuchos::ParameterEntry& entry) {
  std::optional<std::string> text;
  const auto read = [&](auto zero) {
    if (entry.isType<decltype(zero)>()) text = std::to_string(Teuchos::getValue<decltype(zero)>(entry));
  };
  (read(Integers()), ...);
  return text;
}

/// XML and YAML have several spellings for each truth value.
std::string spelt_for(const Option& option, const std::string& value) {
  if (option.range.find("true|false") == std::string::npos) return value;
  static const std::set<std::string> yes = {"1", "True", "TRUE", "yes", "Yes", "on", "On"};
  static const std::set<std::string> no = {"0", "False", "FALSE", "no", "No", "off", "Off"};
  return yes.count(value) > 0 ? "true" : no.count(value) > 0 ? "false" : value;
}

}  // namespace

bool is_option_group(const std::string& name) {
  const std::vector<OptionDescription> table = option_table();
  return std::any_of(table.begin(), table.end(), [&](const auto& option) { return option.key.find(name + ".") == 0; });
}

Setting setting_of(const std::string& key, const Teuchos::ParameterEntry& entry) {
  if (entry.isType<std::string>()) return {key, Teuchos::getValue<std::string>(entry)};
  if (entry.isType<bool>()) return {key, Teuchos::getValue<bool>(entry) ? "true" : "false"};
  if (entry.isType<double>()) return {key, format_number(Teuchos::getValue<double>(entry))};
  if (entry.isType<float>()) return {key, join(Teuchos::getValue<float>(entry))};
  if (const auto text = integer_text<short, int, long, long long, unsigned, unsigned long, unsigned long long>(entry))
    return {key, *text};
  throw OptionError("the parameter ", key, " must be one number, truth value or string, but its type is ",
                    entry.getAny().typeName(), ".");
}

Settings flatten(const Teuchos::ParameterList& list, const std::string& prefix) {
  Settings settings;
  for (auto item = list.begin(); item != list.end(); ++item) {
    const std::string key = prefix + list.name(item);
    const Teuchos::ParameterEntry& entry = list.entry(item);
    if (!entry.isList()) {
      settings.push_back(setting_of(key, entry));
      continue;
    }
    const Settings inner = flatten(Teuchos::getValue<Teuchos::ParameterList>(entry), key + ".");
    if (inner.empty() && !is_option_group(key)) settings.push_back({key, ""});
    settings.insert(settings.end(), inner.begin(), inner.end());
  }
  return settings;
}

Options with_settings(Options options, const Settings& settings) {
  std::set<std::string> given;
  for (const auto& [key, value] : settings) {
    const Option option = find_option(options, key);
    if (!given.insert(key).second) throw OptionError("option ", key, " is given twice. Remove one.");
    option.set(spelt_for(option, value));
  }
  return options;
}

}  // namespace kola::detail
