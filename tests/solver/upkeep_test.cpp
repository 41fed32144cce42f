#include "solver/upkeep.hpp"

#include <gtest/gtest.h>

namespace kola::test {
namespace {

/// New, it takes 2 iterations a decade. A refresh costs 10 iterations, and a rebuild 30.
detail::UpkeepPolicy measured_policy() {
  detail::UpkeepPolicy policy;
  policy.note_setup(Upkeep::rebuild, 10, 30);
  policy.note_progress(16, 8, false);
  return policy;
}

TEST(UpkeepPolicy, KeepsAPreconditionerThatWastesNothing) {
  detail::UpkeepPolicy policy = measured_policy();
  for (int step = 0; step < 100; ++step) {
    ASSERT_EQ(policy.choose(), Upkeep::keep);
    policy.note_progress(8, 4, true);
  }
}

TEST(UpkeepPolicy, RefreshesOnceTheWasteWouldHavePaidForIt) {
  detail::UpkeepPolicy policy = measured_policy();
  for (const int waste : {0, 3, 6, 9}) {
    EXPECT_EQ(policy.choose(), Upkeep::keep);
    EXPECT_EQ(policy.allowance(Upkeep::keep, 8), 16 + 10 - waste);
    policy.note_progress(19, 8, true);
  }
  EXPECT_EQ(policy.choose(), Upkeep::refresh);
}

TEST(UpkeepPolicy, RebuildsOnceRefreshesHaveLostAsMuchAsThatCosts) {
  detail::UpkeepPolicy policy = measured_policy();
  policy.note_setup(Upkeep::refresh, 10, 30);
  policy.note_progress(32, 8, false);
  EXPECT_EQ(policy.choose(), Upkeep::keep);
  policy.note_progress(32, 8, true);
  EXPECT_EQ(policy.choose(), Upkeep::rebuild);
  EXPECT_EQ(policy.allowance(Upkeep::rebuild, 8), std::nullopt);
}

TEST(UpkeepPolicy, TriesKeepingEverMoreRarelyWhileEachChangeSpoilsIt) {
  detail::UpkeepPolicy policy = measured_policy();
  std::vector<int> tried;
  for (int step = 0; step < 20; ++step) {
    if (policy.choose() == Upkeep::keep) {
      tried.push_back(step);
      EXPECT_EQ(policy.give_up(Upkeep::keep), Upkeep::refresh);
    }
    policy.note_setup(Upkeep::refresh, 10, 30);
    policy.note_progress(16, 8, false);
  }
  EXPECT_EQ(tried, (std::vector<int>{0, 2, 5, 10, 19}));
}

TEST(UpkeepPolicy, RefreshesWhatItHasNeverSeenAtWork) {
  detail::UpkeepPolicy policy;
  policy.note_setup(Upkeep::rebuild, 10, 30);
  policy.note_progress(0, 0, false);
  EXPECT_EQ(policy.choose(), Upkeep::refresh);
}

}  // namespace
}  // namespace kola::test
