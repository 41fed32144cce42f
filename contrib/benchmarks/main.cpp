// kola_benchmark [--kola-only] [--products-only] [--profile] [--scaling] [--drift] [KEY=VALUE]... [SYSTEM]...
// Times Kola beside its peers, on more and more ranks, or over a long run. A SYSTEM is NAME:SIZE, FILE.msh or a folder
// of the zoo. doc/performance.md explains the method.
#include <algorithm>
#include <cstdio>

#include "benchmark.hpp"
#include "cli/launch.hpp"

namespace kola::benchmark {
namespace {

Settings parse(const std::vector<std::string>& arguments, int ranks) {
  Settings settings;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (argument == "--kola-only") {
      settings.peers = false;
    } else if (argument == "--products-only") {
      settings.solves = false;
    } else if (argument == "--profile") {
      settings.profile = true;
    } else if (argument == "--scaling") {
      settings.scaling = true;
    } else if (argument == "--drift") {
      settings.drift = true;
    } else if (equals != std::string::npos) {
      settings.options.set(argument.substr(0, equals), argument.substr(equals + 1));
    } else {
      settings.problems.push_back(argument);
    }
  }
  if (settings.scaling && ranks == 1)
    throw InputError("--scaling needs several ranks. Try mpirun -np 8 kola_benchmark --scaling.");
  if (settings.problems.empty() && ranks > 1) settings.problems = {"poisson:128"};
  if (settings.problems.empty())
    settings.problems = {"poisson:64", "poisson:200", "tets:128", "elasticity:80", "convection:160", "quadratic:56"};
  return settings;
}

void print_heading(const Communicator& ranks) {
  constexpr GlobalIndex size = GlobalIndex{1} << (KOLA_WITH_CUDA != 0 ? 27 : 24);
  Vector<double> u(size, Context(ranks));
  Vector<double> v(size, Context(ranks));
  v = 1;
  const double seconds = typical_seconds(ranks, [&] { u += v; });
  if (ranks.rank() == 0)
    std::printf("Kola " KOLA_VERSION " on %s, Kokkos %d, %d rank%s; u += v moves %.0f GB/s\n", Context::backend(),
                KOKKOS_VERSION, ranks.size(), ranks.size() == 1 ? "" : "s", 24.0 * size / seconds / 1e9);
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
  if (settings.scaling) {
    for (const std::string& problem : settings.problems) measure_scaling(ranks, problem, settings.options);
    return;
  }
#endif
  print_heading(ranks);
  for (const std::string& problem : settings.problems)
    settings.drift ? measure_drift(ranks, problem, settings.options) : compare(ranks, problem, settings);
}

}  // namespace

}  // namespace kola::benchmark

int main(int argc, char** argv) {
  const kola::cli::Launch launch;
  try {
    kola::benchmark::run_all({argv, argv + argc}, launch.ranks());
  } catch (const std::exception& error) {
    return launch.fail(2, "kola_benchmark", error.what());
  }
}
