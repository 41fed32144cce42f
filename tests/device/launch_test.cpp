#include "device/launch.hpp"

#include <gtest/gtest.h>

#include <numeric>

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

struct AddIndex {
  int* items;

  KOKKOS_INLINE_FUNCTION void operator()(Offset i) const { items[i] += static_cast<int>(i) + 1; }
};

TEST(Launches, VisitEachItemOnceAndNoOther) {
  const Context context;
  for (const int count : {0, 1, 255, 257, 1048577, 3000001}) {
    const auto items = detail::zeros<int>(context, count + 2000);
    detail::for_each(context, "kola::test::visit", count, AddIndex{items.data()});
    std::vector<int> expected(items.size());
    std::iota(expected.begin(), expected.begin() + count, 1);
    EXPECT_TRUE(detail::download(context, items.data(), items.size()) == expected) << count;
  }
}

TEST(Launches, DoNothingOnceHalted) {
  const Context context;
  const auto halt = detail::upload(context, std::vector<int>{1});
  const auto items = detail::upload(context, std::vector<int>{5, 7});
  const auto sum = detail::upload(context, std::vector<detail::Sums<int>>{{{-1}}});
  {
    const detail::HaltScope scope(context, halt.data());
    detail::for_each(context, "kola::test::visit", 2, AddIndex{items.data()});
    detail::reduce<detail::Sums<int>>(context, "kola::test::sum", 2, AddCounter{items.data()},
                                      detail::StoreTo<detail::Sums<int>>{sum.data()});
  }
  EXPECT_EQ(detail::download(context, sum.data())[0], -1);
  EXPECT_EQ(sum_of(context, items), 12);
}

/// The largest result that a reduction may have. Sum k is that of (k + 1) / ((i + 1)(i + 2)).
struct AddTelescopingTerms {
  using Result = detail::Sums<double, 16>;

  KOKKOS_INLINE_FUNCTION void operator()(Offset i, Result& sums) const {
    for (int k = 0; k < 16; ++k) sums[k] += (k + 1) / ((i + 1.0) * (i + 2.0));
  }
};

TEST(Reductions, SumATelescopingSeriesToTheSameBitsEachTime) {
  const Context context;
  for (const int count : {0, 1, 33, 513, 600001}) {
    const auto sum = [&] {
      return detail::reduce_to_host<AddTelescopingTerms::Result>(context, "kola::test::sum", count,
                                                                 AddTelescopingTerms());
    };
    const AddTelescopingTerms::Result first = sum();
    for (int k = 0; k < 16; ++k) EXPECT_NEAR(first[k] / (k + 1), count / (count + 1.0), 1e-12) << count;
    for (int run = 0; run < 5; ++run) EXPECT_EQ(sum()[15], first[15]) << count;
  }
}

/// One more than the depth of an item in a neighbouring stage.
struct ExtendChain {
  int* depths;
  const int* neighbours;

  KOKKOS_INLINE_FUNCTION void operator()(Offset i) const {
    depths[i] += 1 + (neighbours[i] < 0 ? 0 : depths[neighbours[i]]);
  }
};

TEST(Stages, SeeTheResultsOfTheStageBeforeInEitherDirection) {
  const Context context;
  const std::vector<Index> bounds = {0,    3,    303,  304, 1304,
                                     4000, 4500, 4507, 9000};  // runs of narrow ones, and wide ones
  const detail::Schedule schedule(context, bounds);
  const int stages = schedule.stages();
  for (const auto direction : {detail::Direction::forward, detail::Direction::backward}) {
    const bool forward = direction == detail::Direction::forward;
    std::vector<int> neighbours;
    std::vector<int> expected;
    for (int stage = 0; stage < stages; ++stage)
      for (Index i = bounds[stage]; i < bounds[stage + 1]; ++i) {
        const int other = forward ? stage - 1 : stage + 1;
        const bool is_first = other < 0 || other == stages;
        neighbours.push_back(is_first ? -1 : bounds[other] + 37 * i % (bounds[other + 1] - bounds[other]));
        expected.push_back(forward ? stage + 1 : stages - stage);
      }
    const auto depths = detail::zeros<int>(context, expected.size());
    const auto links = detail::upload(context, neighbours);
    detail::for_each_by_stage(context, "kola::test::chain", schedule, 0, stages, direction, 1,
                              ExtendChain{depths.data(), links.data()});
    EXPECT_EQ(detail::download(context, depths.data(), depths.size()), expected);
  }
}

TEST(Clearing, TouchesOnlyTheBytesNamedWhereverTheyStart) {
  const Context context;
  for (const int first : {0, 1, 16, 20})
    for (const int bytes : {1, 16, 33, 1000}) {
      std::vector<char> expected(1100, 'x');
      const auto memory = detail::upload(context, expected);
      detail::clear_bytes(context.execution_space(), memory.data() + first, bytes);
      std::fill_n(expected.begin() + first, bytes, 0);
      EXPECT_EQ(detail::download(context, memory.data(), memory.size()), expected);
    }
}

}  // namespace
}  // namespace kola::test
