// What the program prints on standard output for people. Scripts read what json.hpp gives.
#pragma once

#include <string>

#include "cli/device.hpp"

namespace kola::cli {

void print_summary(const MatrixFacts& facts);
void print_summary(const Solution& solution, const std::string& matrix_name);

/// In aligned Markdown, which serves a terminal and doc/options.md alike.
void print_options();

}  // namespace kola::cli
