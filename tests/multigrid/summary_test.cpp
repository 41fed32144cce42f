#include <gmock/gmock.h>

#include <iomanip>
#include <kola/multigrid/summary.hpp>
#include <sstream>

namespace kola::test {
namespace {

HierarchySummary two_level_summary() {
  HierarchySummary summary;
  summary.smoother = Smoother::gauss_seidel;
  summary.sweeps = 2;
  summary.cycle = CycleKind::w;
  summary.single_precision = true;
  summary.levels = {{3000, 200000, 3, 4, 2500000}, {600, 90000, 6, 1, 700000}};
  summary.seconds = {0.001, 0.002, 0.0035, 0.25};
  return summary;
}

TEST(HierarchySummaries, AddUpTheirLevels) {
  const HierarchySummary summary = two_level_summary();
  EXPECT_DOUBLE_EQ(summary.grid_complexity(), 1.2);
  EXPECT_DOUBLE_EQ(summary.operator_complexity(), 1.45);
  EXPECT_EQ(summary.bytes(), 3200000U);
}

TEST(HierarchySummaries, OfNothingHaveAComplexityOfOne) {
  HierarchySummary summary;
  for (const int levels : {0, 1}) {
    summary.levels.resize(levels);
    EXPECT_EQ(summary.grid_complexity(), 1);
    EXPECT_EQ(summary.operator_complexity(), 1);
    EXPECT_THAT(testing::PrintToString(summary), testing::Not(testing::HasSubstr("nan")));
  }
}

TEST(HierarchySummaries, PrintATableWhateverTheStreamsFormat) {
  std::ostringstream text;
  text << std::hex << std::setprecision(9) << two_level_summary() << 255;
  EXPECT_EQ(text.str(),
            "Multigrid in float: coarsening aggregation, cycle w, smoother gauss_seidel, sweeps 2, last level solved\n"
            "  level         rows       entries   a row  block  ranks        MB\n"
            "      0         3000        200000    66.7      3      4       2.5\n"
            "      1          600         90000   150.0      6      1       0.7\n"
            "  complexity: grid 1.20, operator 1.45\n"
            "  setup in ms: coarsening 1.00, interpolation 2.00, Galerkin products 3.50, smoothers 250.00\n"
            "ff");
}

}  // namespace
}  // namespace kola::test
