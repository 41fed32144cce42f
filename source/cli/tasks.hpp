// Loads what a command line names, shares it among the ranks, and works on it. Both functions are collective.
#pragma once

#include "cli/arguments.hpp"
#include "cli/device.hpp"

namespace kola::cli {

MatrixFacts load_and_examine(const Arguments& arguments, const Communicator& ranks);

/// Also finds modes. If --output asks for x, rank 0 gets all of it, in the input's order.
Solution load_and_solve(const Arguments& arguments, const Communicator& ranks);

}  // namespace kola::cli
