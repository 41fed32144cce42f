// What a setup builds, reports and refuses.
#include "support/interruptions.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

HierarchySummary summary_for(const Model& model, const Options& options = {}) {
  return PreconditionAMG<double>(model_matrix(model), options.amg).summary();
}

TEST(MultigridSetups, ReportLevelsThatShrinkToTheCoarseSize) {
  const Context context = Context::on_new_stream();
  const PreconditionAMG<double> amg(device_matrix(laplacian(40), context));
  const HierarchySummary& summary = amg.summary();
  ASSERT_GT(summary.levels.size(), 2U);
  EXPECT_EQ(summary.levels[0].rows, 1600);
  EXPECT_EQ(summary.levels[0].entries, 1600 + 4 * 40 * 39);
  GlobalIndex finer_rows = 1601;
  for (const HierarchySummary::Level& level : summary.levels) {
    EXPECT_LT(level.rows, std::exchange(finer_rows, level.rows));
    EXPECT_EQ(level.rows <= AMGOptions().coarse_size, &level == &summary.levels.back());
    EXPECT_GE(level.entries, level.rows);
    EXPECT_LE(level.entries, level.rows * level.rows);
    EXPECT_GE(level.bytes, level.entries * sizeof(double));
    EXPECT_EQ(level.block_size, 1);
    EXPECT_EQ(level.ranks, 1);
  }
  EXPECT_TRUE(summary.solves_coarsest);
  EXPECT_LE(summary.bytes(), context.allocated_bytes());
}

TEST(MultigridSetups, GiveACoarseNodeAnUnknownForEachMode) {
  for (const auto& [solid, modes] : {std::pair(free_truss(12, 2), 3), {free_truss(5, 3), 6}, {free_frame(4), 6}}) {
    const HierarchySummary summary = summary_for(clamped(solid));
    ASSERT_GT(summary.levels.size(), 1U);
    EXPECT_EQ(summary.levels[0].block_size, solid.node_size);
    EXPECT_EQ(summary.levels[1].block_size, modes);
  }
}

TEST(MultigridSetups, ReportTheOptionsThatWereAskedFor) {
  const Model model = model_of(laplacian(12));
  for (Recipe recipe : multigrids()) {
    const AMGOptions& asked = recipe.options.set("amg.sweeps", "3").amg;
    const HierarchySummary full = summary_for(model, recipe.options);
    const HierarchySummary single = summary_for(model, recipe.options.set("amg.precision", "float"));
    EXPECT_EQ(std::tuple(full.coarsening, full.smoother, full.cycle, full.sweeps),
              std::tuple(asked.coarsening, asked.smoother, asked.cycle, 3));
    EXPECT_TRUE(single.single_precision && !full.single_precision) << recipe;
    EXPECT_LT(single.levels[0].bytes, full.levels[0].bytes) << recipe;
  }
}

TEST(MultigridSetups, OnlySmoothALastLevelThatIsStillLarge) {
  const Model model = model_of(laplacian(40));
  for (const std::size_t levels : {1, 2}) {
    const Options options = multigrid_with("cg").set("amg.max_levels", std::to_string(levels));
    const HierarchySummary summary = summary_for(model, options);
    EXPECT_EQ(summary.levels.size(), levels);
    EXPECT_FALSE(summary.solves_coarsest);
    EXPECT_GT(iterations_for(model, options), iterations_for(model));
  }
}

TEST(MultigridSetups, WorkAtBothEndsOfEachRange) {
  const Model model = model_of(nine_point_laplacian(12));
  for (const char* coarsening : {"aggregation", "classical", "mixed"})
    for (const auto& [key, value] : {std::pair("amg.strength", "0"),
                                     {"amg.strength", "1"},
                                     {"amg.sweeps", "20"},
                                     {"amg.coarse_size", "1"},
                                     {"amg.coarse_size", "1000"},
                                     {"amg.interpolation_entries", "1"},
                                     {"amg.interpolation_entries", "100"},
                                     {"amg.block_size", "8"},
                                     {"amg.gather_size", "0"},
                                     {"amg.gather_size", "100000000"}}) {
      SCOPED_TRACE(testing::Message() << coarsening << " with " << key << " = " << value);
      const Options options = multigrid_with("cg").set("amg.coarsening", coarsening).set(key, value);
      EXPECT_LE(iterations_for(model, options), limit_for({10, 10}));
    }
}

TEST(MultigridSetups, ShowInASolverOnlyIfItUsesThem) {
  const auto matrix = device_matrix(laplacian(12));
  EXPECT_EQ(Solver<double>(matrix, Options().set("preconditioner", "jacobi")).hierarchy(), nullptr);
  const Solver<double> solver(matrix, multigrid_with("cg").set("precision", "float"));
  ASSERT_NE(solver.hierarchy(), nullptr);
  EXPECT_EQ(solver.hierarchy()->levels[0].rows, 144);
  EXPECT_TRUE(solver.hierarchy()->single_precision);
}

TEST(MultigridSetups, RefuseOptionsOutOfRangeByName) {
  const auto matrix = device_matrix(laplacian(5));
  const auto expect_refused = [&](const char* key, auto member, auto value) {
    AMGOptions options;
    options.*member = value;
    EXPECT_TRUE(throws<OptionError>(key, [&] { return PreconditionAMG<double>(matrix, options); })) << value;
  };
  for (const int sweeps : {-1, 0, 21}) expect_refused("amg.sweeps", &AMGOptions::sweeps, sweeps);
  for (const double share : {-0.1, 1.1, not_a_number}) expect_refused("amg.strength", &AMGOptions::strength, share);
  for (const int size : {-1, 0, 9, 2}) expect_refused("amg.block_size", &AMGOptions::block_size, size);  // of 25 rows
  for (const int size : {0, 100000001}) expect_refused("amg.coarse_size", &AMGOptions::coarse_size, size);
  expect_refused("amg.interpolation_entries", &AMGOptions::interpolation_entries, 0);
  expect_refused("amg.max_levels", &AMGOptions::max_levels, 0);
  expect_refused("amg.gather_size", &AMGOptions::gather_size, -1);
  EXPECT_TRUE(throws<OptionError>("gauss_seidel", [] { return Options().set("amg.smoother", "sor"); }));
}

TEST(MultigridSetups, RefuseARectangularMatrixAndUseWithoutOne) {
  EXPECT_TRUE(throws<UsageError>("square", [] { return PreconditionAMG<double>(device_matrix(scattered(3, 4, 2))); }));
  PreconditionAMG<double> empty;
  EXPECT_THROW(empty.summary(), UsageError);
  EXPECT_THROW(empty.refresh(Reuse::nothing), UsageError);
}

TEST(MultigridSetups, ThatAreInterruptedLeakNothingAndLeaveTheMatrixIntact) {
  expect_harmless_interruptions(definite(in_blocks(laplacian(3), 2)), deep_multigrid());
  expect_harmless_interruptions(convection(3), deep_multigrid().set("amg.smoother", "gauss_seidel"));
}

}  // namespace
}  // namespace kola::test
