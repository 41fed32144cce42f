#include "solver/plan.hpp"

#include <gtest/gtest.h>

namespace kola::test {
namespace {

TEST(Ladder, KeepsFullPrecisionPastASetupThatFails) {
  const detail::Ladder ladder(Options(), {3000});
  for (const bool full_precision : {false, true}) {
    detail::Plan failed = ladder.first();
    failed.full_precision = full_precision;
    const detail::Plan next = ladder.after_setup_error(failed, {}).value_or(failed);
    EXPECT_EQ(next.preconditioner, PreconditionerKind::ilut);
    EXPECT_EQ(next.full_precision, full_precision);
  }
}

TEST(Ladder, TellsScalingAloneFromNoPreconditioner) {
  const detail::Ladder ladder(Options().set("solver", "minres"), {3000});
  ASSERT_TRUE(ladder.first().equilibrates);
  const detail::Plan plain = ladder.after_setup_error(ladder.first(), {}).value_or(ladder.first());
  EXPECT_FALSE(plain.equilibrates);
  EXPECT_FALSE(plain == ladder.first());
  EXPECT_FALSE(ladder.after_setup_error(plain, {}).has_value());
}

}  // namespace
}  // namespace kola::test
