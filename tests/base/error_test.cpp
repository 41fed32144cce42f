#include <gtest/gtest.h>

#include <kola/base/error.hpp>

namespace kola {
namespace {

TEST(Errors, RenumberPositionsButNotCounts) {
  const InputError error("row ", Position{4}, " has ", 2, " faults");
  EXPECT_STREQ(error.what(), "row 4 has 2 faults");
  EXPECT_STREQ(error.one_based(), "row 5 has 2 faults");
}

}  // namespace
}  // namespace kola
