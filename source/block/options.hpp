#pragma once

#include <kola/block/options.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(SchurOptions& options);

}  // namespace kola
