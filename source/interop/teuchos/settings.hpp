// Options as a flat list of texts, which is where ParameterLists, XML and YAML meet.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <kola/solver/options.hpp>
#include <string>
#include <vector>

namespace kola::detail {

struct Setting {
  std::string key;
  std::string value;
};

using Settings = std::vector<Setting>;

/// Whether some keys start with `name` and a dot.
bool is_option_group(const std::string& name);

/// @throws OptionError if the entry is no number, truth value or string.
Setting setting_of(const std::string& key, const Teuchos::ParameterEntry& entry);

/// The parameters of `list` and its sublists. An empty sublist that is no group counts as a setting with no value.
Settings flatten(const Teuchos::ParameterList& list, const std::string& prefix = "");

/// @throws OptionError
Options with_settings(Options options, const Settings& settings);

}  // namespace kola::detail
