// Strong scaling: one problem on 1, 2, 4, … ranks, beside a triad that shows what the memory system allows.
#include <algorithm>
#include <array>
#include <cstdio>

#include "benchmark.hpp"
#include "teams.hpp"

namespace kola::benchmark {
namespace {

/// The matrix, with 12 bytes an entry and 4 a row, and the six vectors of Jacobi-CG.
double working_bytes(const System& share) {
  return 12.0 * static_cast<double>(share.values.size()) + 52.0 * share.rows;
}

struct Measurement {
  double seconds = 0;
  int iterations = 0;
  double residual = 0;
};

Measurement time_triad(const System& share, int repeats) {
  const auto size = static_cast<std::ptrdiff_t>(working_bytes(share) / 24);
  Vector<double> a(size);
  Vector<double> b(size);
  Vector<double> c(size);
  b = 1;
  c = 2;
  return {median_seconds(share.team, repeats, [&] {
#if KOLA_WITH_CUDA
    a.add(1, b, 3, c);
#else
    double* const sum = a.data();
    const double* const first = b.data();
    const double* const second = c.data();
#ifdef _OPENMP
#pragma omp parallel for
#endif
    for (std::ptrdiff_t i = 0; i < size; ++i) sum[i] = first[i] + 3 * second[i];
#endif
  })};
}

Measurement time_spmv(const System& share, int repeats) {
  const SparseMatrix<double> A = share.wrap();
  Vector<double> y(share.partition);
  return {median_seconds(share.team, repeats, [&] { A.vmult(y, share.rhs); })};
}

/// A fixed number of iterations, after which every team should have the same residual.
Measurement time_jacobi_cg(const System& share) {
  Options options;
  options.set("solver", "cg").set("preconditioner", "jacobi").set("rtol", "0").set("max_iterations", "20");
  Solver<double> solver(share.wrap(), options);
  Vector<double> x(share.partition);
  int iterations = 0;
  const double seconds = median_seconds(share.team, 1, [&] {
    x = 0;
    iterations = solver.solve(x, share.rhs).iterations;
  });
  return {seconds / std::max(iterations, 1), iterations, share.relative_residual(x, share.rhs)};
}

Measurement time_whole_solve(const System& share, const Options& options) {
  Vector<double> x(share.partition);
  int iterations = 0;
  const double seconds =
      seconds_of(share.team, [&] { iterations = solve(share.wrap(), x, share.rhs, options).iterations; });
  return {seconds, iterations, share.relative_residual(x, share.rhs)};
}

constexpr std::array<const char*, 4> measured = {"triad", "SpMV", "Jacobi-CG iteration", "setup + solve"};
using Measurements = std::array<Measurement, measured.size()>;

void print_speed_ups(int ranks, const Measurements& team, const Measurements& one_rank) {
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const double speed_up = one_rank[i].seconds / team[i].seconds;
    std::printf("  %5d  %-20s %10.3f %9.2f %8.0f%%", ranks, measured[i], 1e3 * team[i].seconds, speed_up,
                100 * speed_up * team[0].seconds / one_rank[0].seconds);
    if (team[i].iterations > 0) std::printf(" %11d %10.3e", team[i].iterations, team[i].residual);
    std::printf("\n");
  }
  std::fflush(stdout);
}

/// Two solves that differ only in their limits, so that what a solve sends at its start and end cancels.
void print_traffic(const System& share, const SparseMatrix<double>& A, const char* name, Options options) {
  options.control.rtol = 0;
  Solver<double> solver(A, options);
  const auto solve_up_to = [&](int limit) {
    Vector<double> x(share.partition);
    solver.control().max_iterations = limit;
    const Traffic before = share.team.traffic();
    const int iterations = solver.solve(x, share.rhs).iterations;
    const Traffic after = share.team.traffic();
    return std::pair(iterations, Traffic{after.messages - before.messages, after.bytes - before.bytes,
                                         after.reductions - before.reductions});
  };
  solve_up_to(1);  // The first may still be setting up.
  const auto shorter = solve_up_to(4);
  const auto longer = solve_up_to(12);
  const int iterations = longer.first - shorter.first;
  if (iterations <= 0)
    throw InputError("", name, " ends too soon for its traffic to be counted. Try a larger problem.");
  const auto each_iteration = [&](std::int64_t Traffic::*count) {
    return largest_on(share.team, static_cast<double>(longer.second.*count - shorter.second.*count) / iterations);
  };
  const double messages = each_iteration(&Traffic::messages);
  const double bytes = each_iteration(&Traffic::bytes);
  const double reductions = each_iteration(&Traffic::reductions);
  if (share.team.rank() == 0) std::printf("  %-36s %9.1f %11.0f %11.1f\n", name, messages, bytes, reductions);
}

void print_traffic_table(const System& share) {
  if (share.team.rank() == 0)
    std::printf("  %-36s %9s %11s %11s\n", "an iteration, on the busiest rank", "messages", "bytes", "reductions");
  const SparseMatrix<double> A = share.wrap();
  const auto method = [](const char* solver, const char* preconditioner) {
    return Options().set("solver", solver).set("preconditioner", preconditioner);
  };
  print_traffic(share, A, "CG, Jacobi", method("cg", "jacobi").set("cg.single_reduction", "false"));
  print_traffic(share, A, "single-reduction CG, Jacobi", method("cg", "jacobi").set("cg.single_reduction", "true"));
  print_traffic(share, A, "BiCGStab, Jacobi", method("bicgstab", "jacobi"));
  print_traffic(share, A, "GMRES, Jacobi", method("gmres", "jacobi"));
  print_traffic(share, A, "FGMRES, Jacobi", method("fgmres", "jacobi"));
  print_traffic(share, A, "single-reduction CG, multigrid", method("cg", "amg"));
  print_traffic(share, A, "single-reduction CG, IC, overlap 0", method("cg", "ic").set("ic.overlap", "0"));
  print_traffic(share, A, "single-reduction CG, IC, overlap 1", method("cg", "ic").set("ic.overlap", "1"));
}

}  // namespace

void measure_scaling(const Communicator& world, const std::string& problem, const Options& options) {
  Measurements one_rank;
  for (int size = 1; size < 2 * world.size(); size *= 2) {
    with_team(world, std::min(size, world.size()), [&](const Communicator& team) {
      const System share(problem, team);
      if (!share.symmetric)
        throw InputError("scaling is measured with CG, and ", problem, " is not symmetric. Try poisson:128.");
      const int repeats = 4 * team.size();  // so that a batch takes about as long on every team
      const Measurements found = {time_triad(share, repeats), time_spmv(share, repeats), time_jacobi_cg(share),
                                  time_whole_solve(share, options)};
      if (team.size() == 1) {
        one_rank = found;
        std::printf("%s on %s: %zu rows, %zu entries, a working set of %.0f MB\n", problem.c_str(), Context::backend(),
                    share.part.rhs.size(), share.part.values.size(), working_bytes(share) / 1e6);
        std::printf("  %5s  %-20s %10s %9s %9s %11s %10s\n", "ranks", "", "ms", "speed-up", "of triad", "iterations",
                    "residual");
      }
      if (team.rank() == 0) print_speed_ups(team.size(), found, one_rank);
      if (team.size() == world.size()) print_traffic_table(share);
    });
  }
}

}  // namespace kola::benchmark
