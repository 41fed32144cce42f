#pragma once

#include <kola/krylov/control.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(Control& control);
detail::OptionList list_options(CGOptions& options);
detail::OptionList list_options(GMRESOptions& options);

}  // namespace kola
