// What surrounds an example: starting Kokkos, checking the answer, and reporting a failure.
#pragma once

#include <exception>
#include <iostream>
#include <kola/kola.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace example {

/// Those of the command line that Kokkos did not take.
using Arguments = std::vector<std::string>;

/// Ends the example unless the claim holds.
inline void check(bool holds, const char* claim) {
  if (!holds) throw kola::Error("this should hold, but does not: ", claim, ".");
}

/// Ends the example unless the solve converged.
inline void check(const kola::Report& report) {
  if (!report.converged()) throw kola::Error("a solve did not converge:\n", report);
}

/// Calls `body`, with the arguments if it takes any, while Kokkos runs. Returns the exit status.
template <class Body>
int run(int argc, char** argv, const Body& body) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    if constexpr (std::is_invocable_v<Body, Arguments>) {
      body(Arguments(argv + 1, argv + argc));
    } else {
      if (argc > 1) throw kola::UsageError("this example takes no arguments, but got '", argv[1], "'.");
      body();
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << std::string(argv[0]) + ": " + error.what() + '\n';  // in one piece, as other ranks may write too
    return 1;
  }
}

}  // namespace example
