// Options from and to Teuchos. Link kola::teuchos. A key such as "amg.sweeps" is the parameter "sweeps" of the sublist
// "amg", or a parameter with the whole key for its name.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <filesystem>
#include <kola/solver/options.hpp>

namespace kola {

/// `defaults`, changed by the parameters of `list`. Numbers may be of any numeric type, and anything may be a string.
/// @throws OptionError for an unknown parameter, a value out of range, or an option that is given twice.
Options options_from(const Teuchos::ParameterList& list, Options defaults = {});

/// The same from the XML or YAML of a ParameterList, in a file that ends in .xml, .yaml or .yml. Its settings are at
/// the top level, or under one root of any name. @throws FileError, OptionError
Options read_options(const std::filesystem::path& file, Options defaults = {});

/// Every option with its value, its documentation and a validator.
Teuchos::ParameterList parameter_list(const Options& options);

/// The defaults, for ParameterList::validateParameters.
inline Teuchos::ParameterList valid_parameters() { return parameter_list({}); }

}  // namespace kola
