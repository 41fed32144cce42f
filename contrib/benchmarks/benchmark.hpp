// What the contestants of the benchmark share.
#pragma once

#include <functional>
#include <kola/gallery/gallery.hpp>
#include <kola/kola.hpp>
#include <string>
#include <vector>

namespace kola::benchmark {

/// The relative residual at which a solve has converged.
inline constexpr double tolerance = 1e-8;

template <class T>
View<T> upload(const std::string& label, const std::vector<T>& items) {
  View<T> view(label, items.size());
  Kokkos::deep_copy(view,
                    Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(items.data(), items.size()));
  return view;
}

/// One rank's rows as CSR arrays on the device, which is where every clock starts. Its functions are collective.
struct System {
  System(const std::string& name, const Communicator& ranks);

  /// `shares` equals `partition`, and may be on another context. The matrix gets the coordinates, if there are any.
  SparseMatrix<double> wrap(const Partition& shares) const;
  SparseMatrix<double> wrap() const { return wrap(partition); }

  /// ‖b − A x‖ / ‖b‖ by a plain loop on the host, over a whole copy of x. It shares no code with any contestant.
  double relative_residual(const Vector<double>& x, const Vector<double>& b) const;

  Communicator team;
  gallery::Problem part;
  Index rows;
  bool symmetric;
  double all_entries;    ///< Of all ranks together.
  bool has_coordinates;  ///< On any rank, since one may own no rows.
  Partition partition;
  View<Offset> offsets;
  View<Index> columns;  ///< Global numbers.
  View<double> values;
  View<double> coordinates;  ///< Empty if the problem has none.
  Vector<double> rhs;
};

// Clocks, and figures over a team of ranks. All are collective, and give every rank the same number.

double largest_on(const Communicator& team, double value);
double sum_on(const Communicator& team, double value);

/// From a barrier until the slowest rank and its device are done.
double seconds_of(const Communicator& team, const std::function<void()>& work);

/// Of one call: the median of five batches of `repeats`, after one call to warm up.
double median_seconds(const Communicator& team, int repeats, const std::function<void()>& work);

/// median_seconds(), with batches of about 20 ms.
double typical_seconds(const Communicator& team, const std::function<void()>& work);

/// Each returns the typical_seconds() of y = A x. The last two are for one rank, and the last needs cuSPARSE.
double time_kola_product(const System& system, const Vector<double>& x, Vector<double>& y);
double time_kokkos_kernels_product(const System& system, const Vector<double>& x, Vector<double>& y);
double time_cusparse_product(const System& system, const Vector<double>& x, Vector<double>& y);

struct Outcome {
  double setup_seconds = 0;
  double solve_seconds = 0;
  int iterations = 0;
  std::size_t peak_bytes = 0;  ///< Beside the System's arrays and x. Zero if unknown.

  double seconds() const { return setup_seconds + solve_seconds; }
};

/// Sets up, and solves from x = 0 to `tolerance`. Collective. The System that it was made for must outlive it.
struct Contestant {
  std::string name;
  std::function<Outcome(Vector<double>& x)> solve;
};

struct Settings {
  bool peers = true;
  bool solves = true;
  bool profile = false;
  bool scaling = false;
  bool drift = false;
  Options options;
  std::vector<std::string> problems;
};

Contestant kola_contestant(const std::string& name, const System& system, const Options& options);

/// Sets up now. Each run then announces new values and refreshes, in place of a setup.
Contestant kola_refresh_contestant(const System& system, const Options& options);

/// Prints the multigrid hierarchy, if these options give one.
void print_hierarchy(const System& system, const Options& options);

/// Only in builds with cuSPARSE, for one rank.
std::vector<Contestant> cusparse_contestants(const System& system);

/// One for each setting of BoomerAMG. Only in builds with hypre, for a System on all ranks.
std::vector<Contestant> hypre_contestants(const System& system);

/// The same for GAMG, in builds with PETSc. None unless its scalar is `double`.
std::vector<Contestant> gamg_contestants(const System& system);

/// Prints the speed of assembling a block of side³ elastic cubes, on one rank.
void time_assembly(int side);

/// Runs `work`, then prints the time under each kernel label. Every kernel is fenced, so short ones read long.
void profile(const std::function<void()>& work);

/// Prints the times of Kola and its peers on all ranks. Collective.
void compare(const Communicator& world, const std::string& problem, const Settings& settings);

/// Prints what 1000 steps cost whose values drift, beside their iterations alone. Collective.
void measure_drift(const Communicator& world, const std::string& problem, const Options& options);

/// Prints speed-ups on 1, 2, 4, … of all ranks, then what an iteration sends. Collective. Only in builds with MPI.
void measure_scaling(const Communicator& world, const std::string& problem, const Options& options);

}  // namespace kola::benchmark
