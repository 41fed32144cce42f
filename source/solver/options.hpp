#pragma once

#include <kola/solver/options.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(Options& options);

}  // namespace kola
