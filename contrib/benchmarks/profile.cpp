#include <algorithm>
#include <cstdio>
#include <map>

#include "base/stopwatch.hpp"
#include "benchmark.hpp"

namespace kola::benchmark {
namespace {

struct Total {
  int calls = 0;
  double seconds = 0;
};

// Kokkos Tools callbacks are plain functions, so their state is global.
std::map<std::string, Total> totals;
Total* running = nullptr;
detail::Stopwatch stopwatch;

void begin_kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  Kokkos::fence();
  running = &totals[label];
  stopwatch = {};
}

void end_kernel(std::uint64_t /*id*/) {
  Kokkos::fence();
  running->seconds += stopwatch.seconds();
  ++running->calls;
}

}  // namespace

void profile(const std::function<void()>& work) {
  namespace tools = Kokkos::Tools::Experimental;
  totals.clear();
  tools::set_begin_parallel_for_callback(begin_kernel);
  tools::set_end_parallel_for_callback(end_kernel);
  work();
  tools::set_begin_parallel_for_callback(nullptr);
  tools::set_end_parallel_for_callback(nullptr);

  std::vector<std::pair<std::string, Total>> sorted(totals.begin(), totals.end());
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
  for (const auto& [label, total] : sorted)
    if (total.seconds > sorted.front().second.seconds / 500)
      std::printf("    %-44s %8.2f ms %6d calls %9.1f us each\n", label.c_str(), 1e3 * total.seconds, total.calls,
                  1e6 * total.seconds / total.calls);
}

}  // namespace kola::benchmark
