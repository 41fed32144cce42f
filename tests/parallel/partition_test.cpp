// Partitions, and the vectors that live on them.
#include "parallel/sharing.hpp"

namespace kola::test {
namespace {

constexpr int n_unknowns = 23;

/// Two thirds of the other ranks' numbers, in no order, so that owners alternate and ranks share ghosts.
std::vector<int> shuffled_ghosts(const Sharing& sharing, int rank) {
  std::vector<int> ghosts;
  for (int k = 0; k < n_unknowns; ++k) {
    const int index = (7 * k + rank) % n_unknowns;
    if (k % 3 != 0 && sharing.owner(index, n_unknowns) != rank) ghosts.push_back(index);
  }
  return ghosts;
}

/// The same ranges and ghosts, reached in both ways.
std::vector<Partition> ghosted_partitions(const Sharing& sharing) {
  const std::vector<int> ghosts = shuffled_ghosts(sharing, own_rank());
  const std::vector<GlobalIndex> labels = labels_of(owned_then(sharing, n_unknowns, ghosts));
  return {sharing.partition(n_unknowns).with_ghosts(ghosts),
          Partition::from_local_numbering(sharing.count(n_unknowns), labels, sharing.context)};
}

Numbers at_ghosts(const Sharing& sharing, const Numbers& whole) {
  Numbers values;
  for (const int ghost : shuffled_ghosts(sharing, own_rank())) values.push_back(whole[ghost]);
  return values;
}

/// `whole`, with each entry added once more for every rank that has it as a ghost.
Numbers with_ghosts_added(const Sharing& sharing, const Numbers& whole) {
  Numbers sum = whole;
  for (int rank = 0; rank < rank_count(); ++rank)
    for (const int ghost : shuffled_ghosts(sharing, rank)) sum[ghost] += whole[ghost];
  return sum;
}

template <class Scalar>
Numbers ghost_numbers(const Vector<Scalar>& vector) {
  return numbers(host_copy(vector.ghost_view()));
}

void expect_ranges(const Partition& partition, const Sharing& sharing, int size) {
  EXPECT_EQ(partition.size(), size);
  EXPECT_EQ(partition.first_owned(), sharing.first(size));
  EXPECT_EQ(partition.locally_owned_size(), sharing.count(size));
  for (int index = 0; index < size; ++index) {
    EXPECT_EQ(partition.owner(index), sharing.owner(index, size)) << index;
    EXPECT_EQ(partition.owns(index), sharing.owns(index, size)) << index;
  }
  for (const int outside : {-1, size}) EXPECT_THROW(partition.owner(outside), UsageError);
}

TEST(Partitions, ShareEvenlyWithTheFirstRanksTakingOneMore) {
  const Sharing even = even_sharing();
  for (const int size : {0, 1, 2, 12, n_unknowns}) expect_ranges(Partition(size, even.context), even, size);
}

TEST(Partitions, GiveEachRankWhatItAsksFor) {
  for_each_sharing([](const Sharing& sharing) { expect_ranges(sharing.partition(n_unknowns), sharing, n_unknowns); });
}

TEST(Partitions, CountPastThirtyTwoBits) {
  const GlobalIndex share = 2000000000;
  const Partition partition = Partition::from_owned_size(share, world_context());
  EXPECT_EQ(partition.size(), share * rank_count());
  EXPECT_EQ(partition.first_owned(), share * own_rank());
  EXPECT_EQ(partition.owner(partition.size() - 1), rank_count() - 1);
}

TEST(Partitions, AreEqualOnlyIfTheRangesOfAllRanksAre) {
  for_each_sharing([](const Sharing& sharing) {
    const Partition partition = sharing.partition(n_unknowns);
    EXPECT_EQ(partition == Partition(n_unknowns, sharing.context), sharing.name == "even");
    EXPECT_TRUE(partition != sharing.partition(n_unknowns + 1));
    for (const Sharing& other : sharings())
      EXPECT_EQ(partition == other.partition(n_unknowns), other.name == sharing.name) << other.name;
  });
}

TEST(Partitions, KeepGhostsInTheOrderGiven) {
  for_each_sharing([](const Sharing& sharing) {
    const std::vector<int> ghosts = shuffled_ghosts(sharing, own_rank());
    for (const Partition& partition : ghosted_partitions(sharing)) {
      expect_ranges(partition, sharing, n_unknowns);
      EXPECT_TRUE(partition == sharing.partition(n_unknowns));
      EXPECT_EQ(partition.ghost_indices(), std::vector<GlobalIndex>(ghosts.begin(), ghosts.end()));
    }
  });
}

TEST(Partitions, RefuseOneRanksBadSizeOnAll) {
  const Context context = world_context();
  for (const GlobalIndex bad : {GlobalIndex{-1}, GlobalIndex{1} << 31})
    EXPECT_THROW(Partition::from_owned_size(own_rank() == rank_count() - 1 ? bad : 5, context), UsageError);
}

TEST(Partitions, RefuseOneRanksBadGhostsOnAll) {
  const Partition partition(n_unknowns, world_context());
  const bool is_last = own_rank() == rank_count() - 1;
  const std::vector<std::vector<int>> out_of_range_owned_or_repeated = {{-1}, {n_unknowns}, {n_unknowns - 1}, {2, 2}};
  for (const std::vector<int>& bad : out_of_range_owned_or_repeated) {
    const auto attempt = [&] { return partition.with_ghosts(is_last ? bad : std::vector<int>()); };
    EXPECT_TRUE(throws<InputError>(std::to_string(bad[0]).c_str(), attempt));
  }
}

TEST(Partitions, RefuseOneRanksBadLabelsOnAll) {
  const Sharing even = even_sharing();
  const int owned = even.count(n_unknowns);
  const auto refuses = [&](int unknown, bool as_owned) {
    std::vector<int> unknowns = owned_then(even, n_unknowns, {});
    if (own_rank() == rank_count() - 1) (as_owned ? unknowns.back() : unknowns.emplace_back()) = unknown;
    return throws<InputError>(std::to_string(labels_of({unknown})[0]).c_str(), [&] {
      return Partition::from_local_numbering(owned, labels_of(unknowns), even.context);
    });
  };
  EXPECT_TRUE(refuses(1, true)) << "owned twice";
  EXPECT_TRUE(refuses(n_unknowns - 1, false)) << "a ghost of its owner";
  EXPECT_TRUE(refuses(n_unknowns, false)) << "a ghost without an owner";
}

template <class Scalar>
class SharedVectors : public testing::Test {};
TYPED_TEST_SUITE(SharedVectors, RealAndComplex);

TYPED_TEST(SharedVectors, ReduceOverOwnedEntriesOfAllRanks) {
  const Numbers a = integers(n_unknowns, field_of<TypeParam>, 1);
  const Numbers b = integers(n_unknowns, field_of<TypeParam>, 2);
  double sum_of_magnitudes = 0;
  for (const Number& value : a) sum_of_magnitudes += std::abs(value);
  for_each_sharing([&](const Sharing& sharing) {
    const Partition partition = ghosted_partitions(sharing)[0];
    auto u = shared_vector<TypeParam>(partition, a);
    const auto v = shared_vector<TypeParam>(partition, b);
    u.update_ghost_values();
    EXPECT_EQ(number(u.dot(v)), dot(a, b));
    EXPECT_EQ(u.norm_sqr(), dot(a, a).real());
    EXPECT_DOUBLE_EQ(u.l2_norm(), norm(a));
    EXPECT_NEAR(u.l1_norm(), sum_of_magnitudes, 1e-14 * sum_of_magnitudes);
    EXPECT_TRUE(is_near({number(u.mean_value())}, {dot(a, Numbers(n_unknowns, 1.0 / n_unknowns))}, 1e-14));
    EXPECT_EQ(number(u.add_and_dot(2, v, v)), dot(plus(a, 2, b), b));
    EXPECT_EQ(gathered(u), plus(a, 2, b));
  });
}

TYPED_TEST(SharedVectors, ShowOneRanksEntryToAll) {
  for_each_sharing([](const Sharing& sharing) {
    const Partition partition = sharing.partition(n_unknowns);
    EXPECT_TRUE(Vector<TypeParam>(partition).all_zero());
    // Squares of the first two underflow and overflow.
    for (const double value : {1e-200, 1e200, not_a_number}) {
      Numbers whole(n_unknowns);
      whole[17] = -value;
      const auto v = shared_vector<TypeParam>(partition, whole);
      EXPECT_FALSE(v.all_zero());
      for (const double length : {v.l1_norm(), v.l2_norm(), v.linfty_norm()})
        EXPECT_TRUE(std::isnan(value) ? std::isnan(length) : std::abs(length / value - 1) < 1e-15) << length;
    }
  });
}

TYPED_TEST(SharedVectors, TakeGhostValuesFromTheirOwnersOnlyWhenAsked) {
  const Numbers whole = integers(n_unknowns, field_of<TypeParam>);
  for_each_sharing([&](const Sharing& sharing) {
    for (const Partition& partition : ghosted_partitions(sharing)) {
      auto v = shared_vector<TypeParam>(partition, whole);
      EXPECT_EQ(ghost_numbers(v), Numbers(partition.n_ghosts()));
      v.update_ghost_values();
      v *= 2;
      EXPECT_EQ(ghost_numbers(v), at_ghosts(sharing, whole));
      v.update_ghost_values();
      EXPECT_EQ(ghost_numbers(v), at_ghosts(sharing, scaled(whole, 2)));
      v.zero_out_ghost_values();
      EXPECT_EQ(ghost_numbers(v), Numbers(partition.n_ghosts()));
    }
  });
}

TYPED_TEST(SharedVectors, AddEveryRanksGhostValuesToTheirOwners) {
  const auto share_of = [](int rank) { return integers(n_unknowns, field_of<TypeParam>, 2 + rank); };
  const Numbers whole = integers(n_unknowns, field_of<TypeParam>);
  for_each_sharing([&](const Sharing& sharing) {
    Numbers sum = whole;
    for (int rank = 0; rank < rank_count(); ++rank)
      for (const int ghost : shuffled_ghosts(sharing, rank)) sum[ghost] += share_of(rank)[ghost];
    for (const Partition& partition : ghosted_partitions(sharing)) {
      auto v = shared_vector<TypeParam>(partition, whole);
      Kokkos::deep_copy(v.ghost_view(), device_view(scalars<TypeParam>(at_ghosts(sharing, share_of(own_rank())))));
      v.compress();
      EXPECT_EQ(gathered(v), sum);
      EXPECT_EQ(ghost_numbers(v), Numbers(partition.n_ghosts()));
    }
  });
}

TYPED_TEST(SharedVectors, FromALocalNumberingAddGhostValuesToTheirOwners) {
  const Numbers whole = integers(n_unknowns, field_of<TypeParam>);
  for_each_sharing([&](const Sharing& sharing) {
    const Numbers sum = with_ghosts_added(sharing, whole);
    const Partition partition = ghosted_partitions(sharing)[1];
    Numbers local = own_part(partition, whole);
    for (const Number& value : at_ghosts(sharing, whole)) local.push_back(value);
    EXPECT_EQ(gathered(Vector<TypeParam>::from_local_numbering(partition, scalars<TypeParam>(local))), sum);
    if (own_rank() == 0) local.emplace_back(1);
    EXPECT_THROW(Vector<TypeParam>::from_local_numbering(partition, scalars<TypeParam>(local)), UsageError);
  });
}

TYPED_TEST(SharedVectors, WrapAViewThatHasNoRoomForGhosts) {
  const Numbers whole = integers(n_unknowns, field_of<TypeParam>);
  for_each_sharing([&](const Sharing& sharing) {
    const Numbers sum = with_ghosts_added(sharing, whole);
    const Partition partition = ghosted_partitions(sharing)[1];
    const auto view = device_view(scalars<TypeParam>(own_part(partition, whole)), 1);
    auto v = Vector<TypeParam>::wrap(partition, view);
    v.update_ghost_values();
    EXPECT_EQ(ghost_numbers(v), at_ghosts(sharing, whole));
    v.compress();
    EXPECT_EQ(numbers(host_copy(view)), own_part(partition, sum));
  });
}

}  // namespace
}  // namespace kola::test
