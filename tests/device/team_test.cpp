// Each kernel here computes something that does not depend on how many lanes a team has.
#include "device/team.hpp"

#include <gtest/gtest.h>

namespace kola::test {
namespace {

using detail::Team;

/// Neighbouring teams loop for different lengths, and so do not run in step.
KOKKOS_INLINE_FUNCTION int length_of(Offset item) { return static_cast<int>(item * 7 % 71); }

struct SumOfIntegers {
  int* results;

  KOLA_DEVICE void operator()(const Team& team, Offset item) const {
    int sum = 0;
    for (int k = team.lane; k < length_of(item); k += team.size) sum += k + 1;
    sum = team.sum(sum);
    if (team.lane == item % team.size) results[item] += sum;
  }
};

/// The lanes take turns to send an integer, and the next lane adds it to a sum in scratch memory.
struct SumByBroadcast {
  int* results;

  KOLA_DEVICE void operator()(const Team& team, Offset item, char* scratch) const {
    using Message = detail::Sums<double, 4>;
    double& sum = *reinterpret_cast<double*>(scratch);
    if (team.lane == 0) sum = 0;
    for (int k = 0; k < length_of(item); ++k) {
      const int source = k % team.size;
      const Message sent = team.from(team.lane == source ? Message{{1.0 * k, 0, 0, 1}} : Message(), source);
      if (team.lane == (source + 1) % team.size) sum += sent[0] + sent[3];
    }
    team.sync();
    if (team.lane == team.size - 1) results[item] += static_cast<int>(sum);
  }
};

/// Compacts the multiples of 3, and sums one more than the place of each that lands where it should.
struct SumOfPlaces {
  int* results;

  KOLA_DEVICE void operator()(const Team& team, Offset item) const {
    int filled = 0;
    int sum = 0;
    for (int first = 0; first < 3 * length_of(item); first += team.size) {
      const int k = first + team.lane;
      const bool is_kept = k < 3 * length_of(item) && k % 3 == 0;
      const detail::Tally kept = team.tally(is_kept);
      if (is_kept && filled + kept.before == k / 3) sum += k / 3 + 1;
      filled += kept.total;
    }
    sum = team.sum(sum);
    if (team.lane == 0) results[item] += sum;
  }
};

/// Several lanes try to claim each of some places at the end of the scratch memory. Only the winner counts it.
struct SumOfClaims {
  int* results;
  int places;

  KOLA_DEVICE void operator()(const Team& team, Offset item, char* scratch) const {
    const int length = length_of(item);
    Index* table = reinterpret_cast<Index*>(scratch) + places - length;
    for (int k = team.lane; k < length; k += team.size) table[k] = -1;
    team.sync();
    int sum = 0;
    for (int k = team.lane; k < 3 * length; k += team.size)
      if (team.claim(table + k / 3, -1, k) == -1) sum += k / 3 + 1;
    sum = team.sum(sum);
    if (team.lane == 0 && reinterpret_cast<std::uintptr_t>(scratch) % 16 == 0) results[item] += sum;
  }
};

struct RecordSize {
  int* size;

  KOLA_DEVICE void operator()(const Team& team, Offset /*item*/) const {
    if (team.lane == team.size - 1) *size = team.size;
  }
};

class Teams : public testing::TestWithParam<int> {
 protected:
  /// launch(results) must add n(n + 1)/2 to the result of each of `count` items, for its length n.
  template <class Launch>
  void expect_triangular_numbers(Offset count, const Launch& launch) const {
    const auto results = detail::zeros<int>(context, count + 1);
    launch(results.data());
    std::vector<int> expected(count + 1);
    for (Offset item = 0; item < count; ++item) expected[item] = length_of(item) * (length_of(item) + 1) / 2;
    EXPECT_TRUE(detail::download(context, results.data(), results.size()) == expected) << count << " items";
  }

  template <class Body, class... Bytes>
  void expect_triangular_numbers_from(Bytes... scratch_bytes) const {
    for (const Offset count : {0, 2, 1001, 70001})
      expect_triangular_numbers(count, [&](int* results) {
        detail::for_each_team(context, "kola::test::team", count, GetParam(), scratch_bytes..., Body{results});
      });
  }

  const Context context;
};
INSTANTIATE_TEST_SUITE_P(Lanes, Teams, testing::Values(1, 2, 4, 8, 16, 32), testing::PrintToStringParamName());

TEST_P(Teams, HaveTheLanesAskedForOnCudaAndOneOnACpu) {
  const auto size = detail::zeros<int>(context, 1);
  detail::for_each_team(context, "kola::test::team", 1, GetParam(), RecordSize{size.data()});
  const int found = detail::download(context, size.data());
  EXPECT_GE(found, KOLA_WITH_CUDA != 0 ? GetParam() : 1);
  EXPECT_LE(found, detail::on_gpu ? GetParam() : 1);
}

TEST_P(Teams, GiveEveryLaneTheSum) { expect_triangular_numbers_from<SumOfIntegers>(); }
TEST_P(Teams, BroadcastFromAnyLaneAfterABarrier) { expect_triangular_numbers_from<SumByBroadcast>(sizeof(double)); }
TEST_P(Teams, CountTheFlagsBeforeEachLane) { expect_triangular_numbers_from<SumOfPlaces>(); }

TEST_P(Teams, HaveAlignedScratchOfAnySizeWhereOneLaneWinsEachClaim) {
  // From what many teams of a block can have to what needs several batches in global memory.
  for (const auto& shape : {std::pair{71, 70001}, std::pair{3001, 1001}, std::pair{100001, 201}})
    expect_triangular_numbers(shape.second, [&](int* results) {
      detail::for_each_team(context, "kola::test::team", shape.second, GetParam(), shape.first * sizeof(Index),
                            SumOfClaims{results, shape.first});
    });
}

}  // namespace
}  // namespace kola::test
