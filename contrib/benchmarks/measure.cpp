
#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "benchmark.hpp"
#include "device/results.hpp"

namespace kola::benchmark {

double largest_on(const Communicator& team, double value) {
  return detail::join_across(team, detail::Largest{value}).value;
}

double sum_on(const Communicator& team, double value) {
  detail::sum_numbers(team, &value, 1);
  return value;
}

double seconds_of(const Communicator& team, const std::function<void()>& work) {
  detail::collectively(team, [] { Kokkos::fence(); });
  const detail::Stopwatch clock;
  work();
  Kokkos::fence();
  return largest_on(team, clock.seconds());
}

double median_seconds(const Communicator& team, int repeats, const std::function<void()>& work) {
  work();
  std::array<double, 5> batches{};
  for (double& seconds : batches)
    seconds = seconds_of(team, [&] {
      for (int i = 0; i < repeats; ++i) work();
    });
  std::sort(batches.begin(), batches.end());
  return batches[2] / repeats;
}

double typical_seconds(const Communicator& team, const std::function<void()>& work) {
  work();
  return median_seconds(team, static_cast<int>(std::clamp(0.02 / seconds_of(team, work), 1.0, 1000.0)), work);
}

}  // namespace kola::benchmark
