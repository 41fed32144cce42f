// Kola and its peers on one problem, a line each.
#include <cmath>
#include <cstdio>
#include <optional>

#include "benchmark.hpp"

namespace kola::benchmark {
namespace {

/// A double and a 32-bit column for each entry.
double csr_bytes(const System& system) { return 12 * system.all_entries; }

void print_product(const char* name, decltype(time_kola_product)* time_product, const System& system) {
  constexpr double bytes_per_row = 20;  // an offset, x and y
  std::vector<double> entries(system.rows);
  for (Index i = 0; i < system.rows; ++i) entries[i] = std::sin(static_cast<double>(system.part.first_row + i));
  const Vector<double> x(system.partition, entries);
  Vector<double> y(system.partition);
  const double seconds = time_product(system, x, y);
  const double error = system.relative_residual(x, y);
  if (system.team.rank() == 0)
    std::printf("  SpMV  %-18s %9.1f us %7.0f GB/s of CSR  error %.0e\n", name, 1e6 * seconds,
                (csr_bytes(system) + bytes_per_row * static_cast<double>(system.part.rows)) / seconds / 1e9, error);
}

struct Result {
  Outcome first;
  Outcome second;
  double residual = 0;

  bool converged() const { return residual <= tolerance; }

  bool beats(const Result& other) const {
    if (converged() && other.converged()) return second.seconds() < other.second.seconds();
    return residual < other.residual || std::isnan(other.residual);
  }
};

Result run_twice(const Contestant& contestant, const System& system) {
  Vector<double> x(system.partition);
  const Outcome first = contestant.solve(x);
  x = 0;
  const Outcome second = contestant.solve(x);
  return {first, second, system.relative_residual(x, system.rhs)};
}

void print_result(const std::string& name, const Result& result, const System& system, const std::string& remark = "") {
  const Outcome& second = result.second;
  const double peak = sum_on(system.team, static_cast<double>(second.peak_bytes));
  if (system.team.rank() != 0) return;
  std::printf("  solve %-18s %9.1f ms = %6.1f + %6.1f (first %6.1f) %5d iterations  residual %.1e", name.c_str(),
              1e3 * second.seconds(), 1e3 * second.setup_seconds, 1e3 * second.solve_seconds,
              1e3 * result.first.seconds(), second.iterations, result.residual);
  if (peak > 0) std::printf("  peak %.2f x CSR", peak / csr_bytes(system));
  std::printf("%s%s\n", remark.c_str(), result.converged() ? "" : "  NOT CONVERGED");
  std::fflush(stdout);
}

void time_solve(const Contestant& contestant, const System& system) {
  print_result(contestant.name, run_twice(contestant, system), system);
}

/// Prints the fastest of a peer's settings that converges, or else the one that comes nearest.
[[maybe_unused]] void time_best(const std::string& peer, const std::vector<Contestant>& variants,
                                const System& system) {
  std::optional<Result> best;
  std::string best_name;
  for (const Contestant& variant : variants) {
    const Result result = run_twice(variant, system);
    if (best && !result.beats(*best)) continue;
    best = result;
    best_name = variant.name;
  }
  if (best) print_result(peer, *best, system, detail::join("  best of ", variants.size(), ": ", best_name));
}

void time_peer_products(const System& system) {
  if (system.team.size() > 1) return;
  print_product("Kokkos Kernels", time_kokkos_kernels_product, system);
#if KOLA_WITH_CUSPARSE
  print_product("cuSPARSE CSR", time_cusparse_product, system);
#endif
}

void time_peer_solves(const System& system, const Options& options) {
  const auto time_kola_with = [&](const char* name, const char* preconditioner) {
    time_solve(kola_contestant(name, system, Options(options).set("preconditioner", preconditioner)), system);
  };
  time_kola_with(system.symmetric ? "Kola IC" : "Kola ILU", system.symmetric ? "ic" : "ilu");
  time_kola_with("Kola Jacobi", "jacobi");
#if KOLA_WITH_CUSPARSE
  if (system.team.size() == 1)
    for (const Contestant& peer : cusparse_contestants(system)) time_solve(peer, system);
#endif
#ifdef KOLA_BENCHMARK_HYPRE
  time_best("hypre BoomerAMG", hypre_contestants(system), system);
#endif
#ifdef KOLA_BENCHMARK_GAMG
  time_best("PETSc GAMG", gamg_contestants(system), system);
#endif
}

}  // namespace

void compare(const Communicator& world, const std::string& problem, const Settings& settings) {
  const System system(problem, world);
  if (world.rank() == 0)
    std::printf("%s: %lld rows, %.0f entries\n", problem.c_str(), static_cast<long long>(system.part.rows),
                system.all_entries);
  print_product("Kola", time_kola_product, system);
  if (settings.peers) time_peer_products(system);
  if (!settings.solves) return;
  const std::string solid = "elasticity:";
  if (world.size() == 1 && problem.rfind(solid, 0) == 0) time_assembly(std::stoi(problem.substr(solid.size())));

  const Contestant chosen = kola_contestant("Kola", system, settings.options);
  time_solve(chosen, system);
  time_solve(kola_refresh_contestant(system, settings.options), system);
  if (settings.peers) time_peer_solves(system, settings.options);

  if (!settings.profile) return;
  print_hierarchy(system, settings.options);
  Vector<double> x(system.partition);
  if (world.rank() == 0) {
    profile([&] { chosen.solve(x); });
  } else {
    chosen.solve(x);
  }
  std::fflush(stdout);
}

}  // namespace kola::benchmark
