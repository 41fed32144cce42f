#pragma once

#include <kola/krylov/report.hpp>
#include <string>

namespace kola::cli {

/// An SVG document that draws Report::history on a logarithmic axis. `title` may hold any bytes.
std::string plot_convergence(const Report& report, const std::string& title);

}  // namespace kola::cli
