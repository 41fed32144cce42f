#pragma once

#include <kola/solver/options.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(Options& options);

namespace detail {

Domain<SolverKind> solver_kinds();

/// Also for the key of a block's option. @throws OptionError
Option find_option(Options& options, std::string_view key);

/// Those of option_table(), and those that have been set for blocks.
std::vector<std::string> keys_of(const Options& options);

}  // namespace detail
}  // namespace kola
