#include "base/option_table.hpp"

#include <gmock/gmock.h>

#include <kola/solver/options.hpp>
#include <set>

namespace kola {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(OptionTable, SetsTheMemberThatAKeyNames) {
  Options options;
  options.set("solver", "gmres").set("rtol", "+1e-3").set("max_iterations", "1e3").set("ic.ordering", "natural");
  EXPECT_EQ(options.solver, SolverKind::gmres);
  EXPECT_EQ(options.control.rtol, 1e-3);
  EXPECT_EQ(options.control.max_iterations, 1000);
  EXPECT_EQ(options.ic.ordering, Ordering::natural);
  EXPECT_EQ(options.ilu.ordering, Ordering::automatic);
  EXPECT_FALSE(options.set("rtol", "auto").control.rtol.has_value());
}

TEST(OptionTable, ListsEachKeyOnceWithADefaultThatItAccepts) {
  std::set<std::string> keys;
  for (const OptionDescription& option : option_table()) {
    EXPECT_TRUE(keys.insert(option.key).second) << option.key;
    EXPECT_EQ(Options().set(option.key, option.default_value).get(option.key), option.default_value);
  }
  EXPECT_EQ(keys.count("preconditioner"), 1U);
}

TEST(OptionTable, KeepsEveryDigitOfANumber) {
  EXPECT_EQ(Options().set("atol", "0.30000000000000004").get("atol"), "0.30000000000000004");
}

TEST(OptionTable, SuggestsTheNearestKey) {
  EXPECT_THAT([] { Options().set("ic.orderng", "natural"); }, ThrowsMessage<OptionError>(HasSubstr("ic.ordering?")));
  EXPECT_THAT([] { Options().set("restart", "5"); }, ThrowsMessage<OptionError>(HasSubstr("gmres.restart?")));
}

TEST(OptionTable, NamesTheRangeOfARefusedValueAndKeepsTheOldOne) {
  Options options;
  for (const char* value : {"0", "1001", "2.5", "1,5", "nan", "inf", "5 steps", ""})
    EXPECT_THAT([&] { options.set("gmres.restart", value); },
                ThrowsMessage<OptionError>(AllOf(HasSubstr("gmres.restart"), HasSubstr("1 to 1000"))))
        << value;
  EXPECT_EQ(options.gmres.restart, GMRESOptions().restart);
}

TEST(OptionTable, ChecksMembersThatWereSetDirectly) {
  int degree = 3;
  const detail::OptionList list = {{"degree", degree, detail::integers(1, 4), ""}};
  EXPECT_NO_THROW(detail::check_ranges(list));
  degree = 5;
  EXPECT_THROW(detail::check_ranges(list), OptionError);
}

}  // namespace
}  // namespace kola
