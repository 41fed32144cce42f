#include "device/launch.hpp"

#include <gtest/gtest.h>

namespace kola::test {
namespace {

/// Counts up to `steps` in memory, slowly enough to be overtaken by work that does not wait for it.
struct CountSlowly {
  volatile int* counters;
  int steps;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    for (int step = 0; step < steps; ++step) counters[i] = counters[i] + 1;
  }
};

struct AddCounter {
  const int* counters;

  KOKKOS_INLINE_FUNCTION void operator()(Offset i, detail::Sums<int>& sum) const { sum[0] += counters[i]; }
};

int sum_of(const Context& context, const detail::Array<int>& counters) {
  return detail::reduce_to_host<detail::Sums<int>>(context, "kola::test::sum", static_cast<Offset>(counters.size()),
                                                   AddCounter{counters.data()})[0];
}

TEST(Launches, ComeAfterTheCallersKernelsOnTheSameInstance) {
  const Context context;
  const auto counters = detail::zeros<int>(context, 4);
  const auto count = [&] {
    Kokkos::parallel_for("test", Kokkos::RangePolicy<ExecutionSpace>(context.execution_space(), 0, 4),
                         CountSlowly{counters.data(), 200000});
  };
  count();
  EXPECT_EQ(sum_of(context, counters), 800000);
  count();
  detail::clear_bytes(context.execution_space(), counters.data(), 4 * sizeof(int));
  EXPECT_EQ(sum_of(context, counters), 0);
}

TEST(Launches, OnManyThreadsOutliveNoneOfTheirArguments) {
  const Context context;
  const auto counters = detail::zeros<int>(context, 100000);
  for (int steps = 1; steps <= 10; ++steps)
    detail::for_each(context, "kola::test::count", 100000, CountSlowly{counters.data(), steps});
  EXPECT_EQ(sum_of(context, counters), 55 * 100000);
}

}  // namespace
}  // namespace kola::test
