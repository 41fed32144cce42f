// The part of the program that needs Kokkos.
#pragma once

#include <kola/krylov/report.hpp>
#include <kola/multigrid/summary.hpp>
#include <kola/solver/options.hpp>
#include <memory>
#include <optional>
#include <string>

#include "cli/system.hpp"

namespace kola::cli {

struct MatrixFacts {
  GlobalIndex rows = 0;
  GlobalIndex columns = 0;
  GlobalIndex nonzeros = 0;
  double frobenius_norm = 0;
  bool symmetric = false;
  bool complex_symmetric = false;  ///< And not Hermitian.
  int block_size = 1;
  GlobalIndex zero_diagonals = 0;
};

struct Solution {
  /// Of the right-hand side that converged worst, with the largest residual and the solve time of all. Times and the
  /// peak are the largest of any rank.
  Report report;
  std::vector<Report> each;
  std::vector<HostValues> x;                   ///< The solutions, or the modes.
  std::vector<double> eigenvalues, residuals;  ///< Of those.
  GlobalIndex rows = 0;
  GlobalIndex nonzeros = 0;
  std::string backend;
  int ranks = 1;
  std::optional<HierarchySummary> hierarchy;
  std::optional<HostValues> free_motion;
};

/// Runs Kokkos while it lives, so a process may make only one. All members are collective.
class Device {
 public:
  /// The ranks of one machine take its GPUs in turn. @throws DeviceError
  explicit Device(const Communicator& ranks);
  ~Device();

  MatrixFacts examine(const System& system) const;

  /// Sets up and solves `repeat` times from the same guess, and returns the last outcome with this rank's part of x.
  Solution solve(const System& system, const Options& options, int repeat) const;

  /// Likewise, with this rank's part of each mode.
  Solution find_modes(const System& system, const WantedModes& wanted, const Options& options, int repeat) const;

 private:
  struct Runtime;

  Communicator ranks_;
  std::unique_ptr<Runtime> runtime_;
};

}  // namespace kola::cli
