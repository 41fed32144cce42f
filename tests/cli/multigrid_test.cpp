#include <kola/base/config.hpp>

#include "cli/solid_files.hpp"

namespace kola::test {
namespace {

class ProgramMultigrid : public SolidFiles {};

TEST_F(ProgramMultigrid, TakesCoordinatesForEachNodeOrRowAsAModelProblemHasThem) {
  const Outcome own = run_amg({"--problem", problem});
  ASSERT_TRUE(used_rigid_motions(own));
  for (const int copies : {1, 3}) {
    const Outcome outcome = run_amg({matrix, "--rhs", b, "--coordinates", add_coordinates(copies), "--repeat", "2"});
    ASSERT_TRUE(used_rigid_motions(outcome));
    EXPECT_EQ(outcome.number("relative_residual"), own.number("relative_residual"));
  }
  EXPECT_GT(run_amg({matrix, "--rhs", b}).number("iterations"), own.number("iterations"));
}

TEST_F(ProgramMultigrid, FindsTheNodesFromCoordinatesWhereThePatternHidesThem) {
  for (const int copies : {1, 3})
    EXPECT_TRUE(used_rigid_motions(run_amg({add_matrix_without_blocks(), "--coordinates", add_coordinates(copies)})));
}

TEST_F(ProgramMultigrid, TakesANearNullspaceAsAnArrayOrByEntries) {
  std::vector<Offset> offsets = {0};
  std::vector<Index> columns;
  std::vector<double> values;
  for (int row = 0; row < rows; ++row) {
    for (int mode = 0; mode < 6; ++mode) {
      if (rigid_motion(row, mode) == 0) continue;
      columns.insert(columns.end(), 2, mode);  // duplicates add up
      values.insert(values.end(), 2, rigid_motion(row, mode) / 2);
    }
    offsets.push_back(static_cast<Offset>(values.size()));
  }
  write_matrix(folder / "entries.mtx.gz", 6, offsets, columns, values);

  const Outcome array = run_amg({matrix, "--near-nullspace", add_modes()});
  ASSERT_TRUE(used_rigid_motions(array));
  EXPECT_EQ(run_amg({matrix, "--near-nullspace", folder / "entries.mtx.gz"}).number("relative_residual"),
            array.number("relative_residual"));
}

TEST_F(ProgramMultigrid, AComplexNearNullspaceMakesTheSystemComplex) {
  const Outcome outcome = run_amg({matrix, "--near-nullspace", add_modes(6, 2), "--output", folder / "x.mtx"});
  if (KOLA_WITH_COMPLEX == 0) return expect_refused(outcome, "complex");
  ASSERT_TRUE(used_rigid_motions(outcome));
  EXPECT_TRUE(std::holds_alternative<std::vector<std::complex<double>>>(read_vector(folder / "x.mtx")));
}

TEST_F(ProgramMultigrid, AFlagReplacesAModelProblemsCoordinates) {
  EXPECT_EQ(block_size(run_amg({"--problem", problem, "--near-nullspace", add_modes(4)}), 1), 4);
  const std::string line = add_array("line.mtx", nodes, 1, [&](int node, int) { return position(node, 0); });
  EXPECT_EQ(block_size(run_amg({"--problem", problem, "--coordinates", line}), 1), 3);  // a line has no rotations
}

TEST_F(ProgramMultigrid, SolvesThePublicBarFasterWithItsModes) { expect_modes_to_speed_up_the_bar(1); }

TEST_F(ProgramMultigrid, RefusesShapesThatDoNotFitAndNamesTheFile) {
  const auto expect_misfit = [&](const char* flag, int m, int n) {
    const std::string words = "ones.mtx holds a " + std::to_string(m) + " x " + std::to_string(n) + " array";
    expect_refused(run_amg({matrix, flag, add_ones(m, n)}), words);
    expect_refused(run_amg({"--problem", problem, flag, add_ones(m, n)}), words);
  };
  for (const auto& [m, n] : {std::pair(nodes, 6), {6, rows}, {rows, 13}, {rows, 0}})
    expect_misfit("--near-nullspace", m, n);
  for (const auto& [m, n] : {std::pair(nodes - 1, 3), {rows / 9, 3}, {2 * rows, 3}, {nodes, 4}, {0, 3}})
    expect_misfit("--coordinates", m, n);
  expect_refused(run_amg({matrix, "--coordinates", add_ones(nodes, 3, 1)}), "ones.mtx holds complex numbers");
}

TEST_F(ProgramMultigrid, RefusesBadFilesWithoutBelievingTheirSize) {
  const std::string huge = folder.add("huge.mtx", "%%MatrixMarket matrix coordinate real general\n2000000000 3 0\n");
  const std::string spoilt = folder.add("nan.mtx", "%%MatrixMarket matrix coordinate real general\n540 3 1\n1 1 nan\n");
  for (const char* flag : {"--near-nullspace", "--coordinates"}) {
    expect_refused(run_amg({matrix, flag, huge}), "huge.mtx holds a 2000000000 x 3");
    expect_refused(run_amg({matrix, flag, spoilt}), "nan.mtx, line 3");
    expect_refused(run_amg({matrix, flag, folder / "absent.mtx"}), "absent.mtx");
    expect_refused(run_amg({matrix, flag, spoilt, "--output", spoilt}), "named twice");
  }
}

TEST_F(ProgramMultigrid, TakesAllHintsTogetherInAnyNumbering) {
  for (const int stride : {3, 7}) {
    const Renumbering files = add_renumbered(stride);
    EXPECT_TRUE(used_rigid_motions(run_amg({files.matrix, "--coordinates", files.points, "--fields", files.fields})));
    EXPECT_TRUE(used_rigid_motions(run_amg(
        {files.matrix, "--near-nullspace", files.modes, "--coordinates", files.points, "--fields", files.fields})));
  }
}

TEST_F(ProgramMultigrid, RefusesFieldsThatAreNotOneWholeNumberForEachRow) {
  expect_refused(run_amg({matrix, "--fields", add_ones(nodes, 1)}), "ones.mtx holds a 180 x 1 array");
  expect_refused(run_amg({matrix, "--fields", add_ones(rows, 1, 1)}), "ones.mtx holds complex numbers");
  for (const double bad : {-1.0, 0.5, 256.0}) {
    const std::string fields = add_array("fields.mtx", rows, 1, [&](int row, int) { return row == 4 ? bad : 0; });
    expect_refused(run_amg({matrix, "--fields", fields}), "fields.mtx gives row 5 the field");
  }
}

TEST_F(ProgramMultigrid, DescribesTheHierarchyInJson) {
  const Outcome outcome = run_amg({"--problem", "poisson:12"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const int levels = outcome.size_at("/hierarchy/levels");
  const auto total = [&](const char* key) {
    double sum = 0;
    for (int level = 0; level < levels; ++level)
      sum += outcome.number_at("/hierarchy/levels/" + std::to_string(level) + "/" + key);
    return sum;
  };
  EXPECT_GT(levels, 1);
  EXPECT_EQ(outcome.number_at("/hierarchy/levels/0/rows"), 1728);
  EXPECT_EQ(outcome.number_at("/hierarchy/levels/0/entries"), 1728 + 2 * 3 * 1584);
  EXPECT_EQ(total("ranks"), levels);
  EXPECT_EQ(outcome.number_at("/hierarchy/grid_complexity"), total("rows") / 1728);
  EXPECT_EQ(outcome.number_at("/hierarchy/operator_complexity"), total("entries") / outcome.number("nonzeros"));
  EXPECT_EQ(outcome.number_at("/hierarchy/bytes"), total("bytes"));

  double seconds = 0;
  for (const char* part : {"coarsening", "interpolation", "galerkin", "smoothers"})
    seconds += outcome.number_at(std::string("/hierarchy/seconds/") + part);
  EXPECT_LE(seconds, outcome.number("setup_seconds"));
}

TEST_F(ProgramMultigrid, GivesTheFieldsToASplit) {
  const std::string fields = add_array("fields.mtx", rows, 1, [](int row, int) { return row % 3; });
  const Outcome outcome = run_kola({"solve", matrix, "--preconditioner", "split", "--fields", fields, "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.json().at("preconditioner"), testing::HasSubstr("split"));
}

TEST_F(ProgramMultigrid, PrintsAHierarchyOnlyIfThereIsOne) {
  EXPECT_THAT(run_kola({"solve", matrix, "--preconditioner", "amg"}).out,
              testing::ContainsRegex("converged.*\nMultigrid in .*\n +0 +540 .*complexity"));
  Words with_jacobi = {"solve", matrix, "--preconditioner", "jacobi", "--coordinates", add_coordinates()};
  EXPECT_THAT(run_kola(with_jacobi).out,
              testing::AllOf(testing::HasSubstr("converged"), testing::Not(testing::HasSubstr("Multigrid"))));
  with_jacobi.emplace_back("--json");
  EXPECT_EQ(run_kola(with_jacobi).json().count("hierarchy"), 0U);
}

}  // namespace
}  // namespace kola::test
