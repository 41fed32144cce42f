#include <cmath>
#include <kola/base/config.hpp>

#include "cli/solid_files.hpp"

namespace kola::test {
namespace {

class ProgramMultigridOnRanks : public SolidFiles {
 protected:
  /// Modes that reach the wrong rows are no better than translations alone, so this bound tells the two apart.
  void expect_nearly_serial_iterations(const Words& words, int ranks) const {
    const Outcome outcome = run_amg(words, ranks);
    ASSERT_TRUE(used_rigid_motions(outcome));
    EXPECT_EQ(outcome.number_at("/hierarchy/levels/0/ranks"), ranks);
    EXPECT_LE(outcome.number("iterations"), std::ceil(1.2 * run_amg(words).number("iterations")));
  }
};

TEST_F(ProgramMultigridOnRanks, CoordinatesFollowAFilesRowsAndKeepNodesWhole) {
  const std::string scalar = add_matrix_without_blocks();
  expect_nearly_serial_iterations({scalar, "--rhs", b, "--coordinates", add_coordinates()}, 3);
  expect_nearly_serial_iterations({scalar, "--rhs", b, "--coordinates", add_coordinates(3)}, 4);
}

TEST_F(ProgramMultigridOnRanks, ANearNullspaceFollowsAFilesRowsAndABlockSizeKeepsNodesWhole) {
  const std::string modes = add_modes(6, KOLA_WITH_COMPLEX);
  expect_nearly_serial_iterations(
      {add_matrix_without_blocks(), "--rhs", b, "--near-nullspace", modes, "--set", "amg.block_size=3"}, 4);
}

TEST_F(ProgramMultigridOnRanks, KeepsNodesWholeInAnyNumbering) {
  for (const int stride : {3, 7}) {
    const Renumbering files = add_renumbered(stride);
    expect_nearly_serial_iterations({files.matrix, "--coordinates", files.points, "--fields", files.fields}, 4);
  }
}

TEST_F(ProgramMultigridOnRanks, AModelProblemTakesItsOwnCoordinatesOrAFile) {
  expect_nearly_serial_iterations({"--problem", problem}, 3);
  expect_nearly_serial_iterations({"--problem", problem, "--coordinates", add_coordinates(3)}, 2);
  expect_nearly_serial_iterations({"--problem", problem, "--near-nullspace", add_modes()}, 2);
}

TEST_F(ProgramMultigridOnRanks, ARankMayGetNoNodes) {
  const std::string two_nodes = add_array("two.mtx", 6, 6, [](int i, int j) { return i == j ? 7 : -(i + j) % 2; });
  const std::string points = add_array("line.mtx", 2, 3, [](int node, int) { return node; });
  const Outcome outcome = run_amg({two_nodes, "--coordinates", points}, 3);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(block_size(outcome, 0), 3);
}

TEST_F(ProgramMultigridOnRanks, SolvesThePublicBarFasterWithItsModes) { expect_modes_to_speed_up_the_bar(3); }

TEST_F(ProgramMultigridOnRanks, AFileThatDoesNotFitEndsEveryRank) {
  expect_refused(run_amg({matrix, "--near-nullspace", add_ones(nodes, 2)}, 2), "ones.mtx holds a 180 x 2");
  expect_refused(run_amg({"--problem", "poisson:2", "--coordinates", add_ones(4, 3)}, 3), "ones.mtx has nodes of 2");
}

}  // namespace
}  // namespace kola::test
