#pragma once

#include <kola/multigrid/options.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(AMGOptions& options);

}  // namespace kola
