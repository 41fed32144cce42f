// kola_benchmark [--kola-only] [--profile] [KEY=VALUE]... [NAME:SIZE]...
// Times Kola beside its peers, or under mpirun on more and more ranks. doc/performance.md explains the method.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/stopwatch.hpp"
#include "benchmark.hpp"
#include "cli/launch.hpp"

namespace kola::benchmark {
namespace {

double relative_residual(const gallery::Problem& problem, const std::vector<double>& x, const std::vector<double>& b) {
  const auto [residual, reference] = squared_norms(problem, x, b);
  return std::sqrt(residual / reference);
}

/// The median of five batches, each of about 20 ms.
double typical_seconds(const std::function<void()>& work) {
  work();
  const int repeats = std::clamp(static_cast<int>(0.02 / seconds_of(work)), 1, 1000);
  std::vector<double> batches(5);
  for (double& seconds : batches)
    seconds = seconds_of([&] {
      for (int i = 0; i < repeats; ++i) work();
    });
  std::sort(batches.begin(), batches.end());
  return batches[2] / repeats;
}

double csr_bytes(const System& system) { return 12.0 * static_cast<double>(system.values.size()); }

void time_product(const Multiplier& multiplier, const gallery::Problem& problem, const System& system) {
  std::vector<double> entries(system.rows);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = std::sin(static_cast<double>(i));
  const Vector<double> x(entries);
  Vector<double> y(system.rows);
  const double seconds = typical_seconds(multiplier.prepare(system, x, y));
  std::printf("  SpMV  %-18s %9.1f us %7.0f GB/s of CSR  error %.0e\n", multiplier.name.c_str(), 1e6 * seconds,
              (csr_bytes(system) + 20.0 * system.rows) / seconds / 1e9,
              relative_residual(problem, entries, y.to_host()));
}

void time_solve(const Contestant& contestant, const gallery::Problem& problem, const System& system) {
  Vector<double> x(system.rows);
  const Outcome first = contestant.solve(system, x);
  x = 0;
  const Outcome second = contestant.solve(system, x);
  std::printf("  solve %-18s %9.1f ms = %6.1f + %6.1f (first %6.1f) %5d iterations  residual %.1e  peak %.2f x CSR\n",
              contestant.name.c_str(), 1e3 * (second.setup_seconds + second.solve_seconds), 1e3 * second.setup_seconds,
              1e3 * second.solve_seconds, 1e3 * (first.setup_seconds + first.solve_seconds), second.iterations,
              relative_residual(problem, x.to_host(), problem.rhs),
              static_cast<double>(second.peak_bytes) / csr_bytes(system));
}

Multiplier kola_multiplier() {
  return {"Kola", [](const System& system, const Vector<double>& x, Vector<double>& y) -> std::function<void()> {
            return [matrix = LinearOperator<double>(system.wrap()), &x, &y] { matrix.vmult(y, x); };
          }};
}

/// Both runs share a new context, so the second finds its scratch memory warm and the peak is theirs alone.
Contestant kola_contestant(const std::string& name, const Options& options) {
  return {name, [options, context = Context(ExecutionSpace())](const System& system, Vector<double>& x) {
            std::optional<Solver<double>> solver;
            Report report;
            const double setup = seconds_of([&] { solver.emplace(system.wrap(context), options); });
            const double solve = seconds_of([&] { report = solver->solve(x, system.rhs); });
            return Outcome{setup, solve, report.iterations, context.peak_bytes()};
          }};
}

struct Settings {
  bool peers = true;
  bool profile = false;
  Options options;
  std::vector<std::string> problems;
};

void run(const std::string& name, const Settings& settings) {
  const gallery::Problem problem = gallery::make(name);
  const System system(problem);
  std::printf("%s: %d rows, %zu entries\n", name.c_str(), system.rows, system.values.size());

  std::vector<Multiplier> multipliers = {kola_multiplier()};
  std::vector<Contestant> contestants = {kola_contestant("Kola", settings.options)};
  if (settings.peers) {
    contestants.push_back(kola_contestant("Kola Jacobi", Options(settings.options).set("preconditioner", "jacobi")));
    multipliers.push_back(kokkos_kernels_multiplier());
#if KOLA_WITH_CUSPARSE
    multipliers.push_back(cusparse_multiplier());
    for (const Contestant& peer : cusparse_contestants()) contestants.push_back(peer);
#endif
  }
  for (const Multiplier& multiplier : multipliers) time_product(multiplier, problem, system);
  for (const Contestant& contestant : contestants) time_solve(contestant, problem, system);
  if (settings.profile) {
    Vector<double> x(system.rows);
    profile([&] { contestants.front().solve(system, x); });
  }
  std::fflush(stdout);
}

Settings parse(const std::vector<std::string>& arguments, int ranks) {
  Settings settings;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (argument == "--kola-only") {
      settings.peers = false;
    } else if (argument == "--profile") {
      settings.profile = true;
    } else if (equals != std::string::npos) {
      settings.options.set(argument.substr(0, equals), argument.substr(equals + 1));
    } else {
      settings.problems.push_back(argument);
    }
  }
  if (settings.problems.empty() && ranks > 1) settings.problems = {"poisson:128"};
  if (settings.problems.empty())
    settings.problems = {"poisson:64", "poisson:200", "tets:128", "elasticity:80", "convection:160"};
  return settings;
}

void print_bandwidth() {
  constexpr GlobalIndex size = GlobalIndex{1} << (KOLA_WITH_CUDA != 0 ? 27 : 24);
  Vector<double> u(size);
  Vector<double> v(size);
  v = 1;
  std::printf("Kola " KOLA_VERSION " on %s, Kokkos %d; u += v moves %.0f GB/s\n", Context::backend(), KOKKOS_VERSION,
              24.0 * size / typical_seconds([&] { u += v; }) / 1e9);
}

void run_all(std::vector<char*> words, const Communicator& ranks) {
  std::string device;
  if (ranks.size() > 1) {
    device = detail::join("--kokkos-device-id=", ranks.rank_on_node() % std::max(Context::device_count(), 1));
    words.insert(words.begin() + 1, device.data());
  }
  auto count = static_cast<int>(words.size());
  words.push_back(nullptr);
  const Kokkos::ScopeGuard kokkos(count, words.data());
  const Settings settings = parse({words.begin() + 1, words.begin() + count}, ranks.size());
#if KOLA_WITH_MPI
  if (ranks.size() > 1) {
    for (const std::string& problem : settings.problems) measure_scaling(ranks, problem, settings.options);
    return;
  }
#endif
  print_bandwidth();
  for (const std::string& problem : settings.problems) run(problem, settings);
}

}  // namespace

System::System(const gallery::Problem& problem)
    : rows(static_cast<Index>(problem.rows)),
      symmetric(problem.symmetric),
      offsets(upload("offsets", problem.offsets)),
      columns(upload("columns", problem.columns)),
      values(upload("values", problem.values)),
      rhs(problem.rhs) {}

std::array<double, 2> squared_norms(const gallery::Problem& problem, const std::vector<double>& x,
                                    const std::vector<double>& b) {
  double residual = 0;
  double reference = 0;
  for (std::size_t row = 0; row < b.size(); ++row) {
    double difference = b[row];
    for (Offset k = problem.offsets[row]; k < problem.offsets[row + 1]; ++k)
      difference -= problem.values[k] * x[problem.columns[k]];
    residual += difference * difference;
    reference += b[row] * b[row];
  }
  return {residual, reference};
}

double seconds_of(const std::function<void()>& work) {
  Kokkos::fence();
  const detail::Stopwatch stopwatch;
  work();
  Kokkos::fence();
  return stopwatch.seconds();
}

}  // namespace kola::benchmark

int main(int argc, char** argv) {
  const kola::cli::Launch launch;
  try {
    kola::benchmark::run_all({argv, argv + argc}, launch.ranks());
  } catch (const std::exception& error) {
    return launch.fail(2, "kola_benchmark", error.what());
  }
}
