// The part of the program that needs Kokkos. Each function initialises and finalises it, so call one, once.
#pragma once

#include <kola/krylov/report.hpp>
#include <kola/solver/options.hpp>
#include <string>

#include "cli/system.hpp"

namespace kola::cli {

struct MatrixFacts {
  GlobalIndex rows = 0;
  GlobalIndex columns = 0;
  GlobalIndex nonzeros = 0;
  double frobenius_norm = 0;
  bool symmetric = false;
  int block_size = 1;
  GlobalIndex zero_diagonals = 0;
};

struct Solution {
  Report report;
  HostValues x;
  GlobalIndex rows = 0;
  GlobalIndex nonzeros = 0;
  std::string backend;
  int ranks = 1;
};

MatrixFacts examine_on_device(const System& system);

/// Sets up and solves `repeat` times from the same guess, and returns the last outcome.
Solution solve_on_device(const System& system, const Options& options, int repeat);

}  // namespace kola::cli
