// --config. teuchos.cpp implements it, and without_teuchos.cpp in builds that have none.
#pragma once

#include <kola/solver/options.hpp>
#include <string>

namespace kola::cli {

/// @throws FileError, OptionError, UsageError
Options read_configuration(const std::string& file);

}  // namespace kola::cli
