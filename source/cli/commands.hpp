#pragma once

#include <kola/base/communicator.hpp>

#include "cli/arguments.hpp"

namespace kola::cli {

/// Scripts depend on these numbers.
enum class ExitStatus { success = 0, not_converged = 1, bad_input = 2, device_failure = 3 };

/// Carries out the command, and prints its result on rank 0. Collective. @throws Error
ExitStatus run(const Arguments& arguments, const Communicator& ranks);

}  // namespace kola::cli
