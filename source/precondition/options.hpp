#pragma once

#include <kola/precondition/options.hpp>
#include <string>

#include "base/option_table.hpp"

namespace kola {

namespace detail {

Domain<Backend> backends();
Domain<Precision> precisions();

}  // namespace detail

detail::OptionList list_options(JacobiOptions& options);
detail::OptionList list_options(ChebyshevOptions& options);
detail::OptionList list_options(ILUTOptions& options);
detail::OptionList list_options(DirectOptions& options);

/// `method` is "ic" or "ilu".
detail::OptionList list_options(FactorizationOptions& options, const std::string& method);

}  // namespace kola
