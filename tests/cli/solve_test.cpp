#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <kola/io/matrix_market.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Key;
using testing::Pointwise;
using Reals = std::vector<double>;

class ProgramSolve : public testing::Test {
 protected:
  Reals solution() const { return std::get<Reals>(read_vector(x)); }

  ScratchFolder folder;
  const std::string second_difference =
      "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n";
  const std::string matrix = folder.add("a.mtx", second_difference);
  const std::string x = folder / "x.mtx";
};

TEST_F(ProgramSolve, PrintsOneJsonObjectAndNothingElse) {
  const Outcome outcome = run_kola({"solve", "--problem", "poisson:6", "--solver", "cg", "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.json(), testing::UnorderedElementsAre(
                                  Key("status"), Key("iterations"), Key("relative_residual"), Key("setup_seconds"),
                                  Key("solve_seconds"), Key("solver"), Key("preconditioner"), Key("rows"),
                                  Key("nonzeros"), Key("backend"), Key("ranks"), Key("peak_bytes"), Key("notes")));
  EXPECT_EQ(outcome.json().at("status"), R"("converged")");
  EXPECT_EQ(outcome.json().at("solver"), R"("cg")");
  EXPECT_EQ(outcome.number("rows"), 216);
  EXPECT_EQ(outcome.number("nonzeros"), 216 + 2 * 3 * 180);
  EXPECT_LE(outcome.number("relative_residual"), 1e-8);
}

TEST_F(ProgramSolve, FindsOnesWithoutARightHandSide) {
  const Outcome outcome = run_kola({"solve", matrix, "--output", x});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("3 rows, 7 nonzeros"), HasSubstr("converged")));
  EXPECT_THAT(solution(), Pointwise(DoubleNear(1e-7), Reals{1, 1, 1}));
}

TEST_F(ProgramSolve, SolvesForAGivenRightHandSideAndResumesFromItsOutput) {
  write_vector(folder / "b", Reals{0, 0, 4});
  ASSERT_EQ(run_kola({"solve", matrix, "--rhs", folder / "b", "--output", x}).status, 0);
  EXPECT_THAT(solution(), Pointwise(DoubleNear(1e-7), Reals{1, 2, 3}));
  EXPECT_EQ(run_kola({"solve", matrix, "--rhs", folder / "b", "--initial", x, "--json"}).number("iterations"), 0);
}

TEST_F(ProgramSolve, NamesTheCauseAndCountsTheFreeRowFromOne) {
  const std::string loose = folder.add(
      "loose.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 2\n2 2 0.3\n3 2 -0.3\n3 3 0.3\n");
  write_vector(folder / "b", Reals{2, 1, 0});
  const Outcome outcome = run_kola({"solve", loose, "--rhs", folder / "b", "--free-motion", x, "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json().at("cause"), R"("singular")");
  EXPECT_EQ(outcome.number("free_row"), 2);
  EXPECT_THAT(outcome.json().at("notes"), HasSubstr("row 2,"));
  EXPECT_EQ(solution(), (Reals{0, 1, 1}));
  EXPECT_THAT(run_kola({"solve", loose, "--rhs", folder / "b"}).out, HasSubstr("cause     singular"));
  EXPECT_EQ(run_kola({"solve", loose, "--free-motion", loose}).status, 2);
}

TEST_F(ProgramSolve, StopsAtItsTimeLimitAndWritesItsX) {
  const Outcome outcome = run_kola({"solve", matrix, "--time-limit", "0", "--output", x, "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json().at("status"), R"("iteration_limit")");
  EXPECT_EQ(outcome.json().at("cause"), R"("time_limit")");
  EXPECT_EQ(solution(), Reals(3));
  EXPECT_EQ(run_kola({"solve", matrix, "--time-limit", "1000"}).status, 0);
  EXPECT_EQ(run_kola({"solve", matrix, "--time-limit", "-1"}).status, 2);
}

TEST_F(ProgramSolve, TakesSeveralRightHandSidesInOneFile) {
  write_vectors(folder / "b", {Reals{0, 0, 4}, Reals{0, 0, 0}, Reals{1, 0, 1}});
  const Outcome outcome = run_kola({"solve", matrix, "--rhs", folder / "b", "--output", x, "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.size_at("/right_hand_sides"), 3);
  EXPECT_EQ(outcome.number_at("/right_hand_sides/1/iterations"), 0);
  const std::vector<HostValues> columns = read_vectors(x, 3);
  EXPECT_THAT(std::get<Reals>(columns.at(0)), Pointwise(DoubleNear(1e-7), Reals{1, 2, 3}));
  EXPECT_THAT(std::get<Reals>(columns.at(2)), Pointwise(DoubleNear(1e-7), Reals{1, 1, 1}));
  EXPECT_EQ(run_kola({"solve", matrix, "--rhs", folder / "b", "--initial", x, "--json"}).number("iterations"), 0);
  EXPECT_THAT(run_kola({"solve", matrix, "--initial", x}).err, HasSubstr("3 initial guesses"));
  EXPECT_EQ(run_kola({"solve", matrix, "--rhs", folder / "b", "--max-iterations", "0"}).status, 1);
}

TEST_F(ProgramSolve, AComplexRightHandSideMakesTheSystemComplex) {
  using Complexes = std::vector<std::complex<double>>;
  write_vector(folder / "b", Complexes{{1, 0}, {0, 0}, {1, 4}});
  const Outcome outcome = run_kola({"solve", matrix, "--rhs", folder / "b", "--output", x});
  ASSERT_EQ(outcome.status, KOLA_WITH_COMPLEX ? 0 : 2) << outcome.err;
  if (outcome.status != 0) return;
  const auto found = std::get<Complexes>(read_vector(x, 3));
  for (int i = 0; i < 3; ++i) EXPECT_LT(std::abs(found[i] - std::complex<double>(1, i + 1)), 1e-7);
}

TEST_F(ProgramSolve, AnUnconvergedSolveExitsWithOneAndStillWrites) {
  const Outcome outcome = run_kola({"solve", "--problem", "tets:8", "--max-iterations", "2", "--output", x, "--history",
                                    folder / "h.csv", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json().at("status"), R"("iteration_limit")");
  EXPECT_EQ(solution().size(), 512U);
  const std::string table = content_of(folder / "h.csv");
  ASSERT_THAT(table, testing::MatchesRegex("iteration,relative_residual\n0,1\n1,[-+.e0-9]+\n2,[-+.e0-9]+\n"));
  EXPECT_EQ(std::stod(table.substr(table.rfind(',') + 1)), outcome.number("relative_residual"));
}

TEST_F(ProgramSolve, RepeatsStartFromTheSameGuess) {
  const Outcome once = run_kola({"solve", "--problem", "convection:8", "--json"});
  const Outcome thrice = run_kola({"solve", "--problem", "convection:8", "--json", "--repeat", "3"});
  EXPECT_GT(once.number("iterations"), 1);
  EXPECT_EQ(thrice.number("iterations"), once.number("iterations"));
  EXPECT_EQ(thrice.number("relative_residual"), once.number("relative_residual"));
}

TEST_F(ProgramSolve, PlotsEachIterationUnderAnEscapedTitle) {
  const std::string awkward = folder.add("<a&b>\x01\xff.mtx", second_difference);
  const Outcome outcome =
      run_kola({"solve", awkward, "--preconditioner", "none", "--history", folder / "h.svg", "--json"});
  const std::string svg = content_of(folder / "h.svg");
  EXPECT_THAT(svg, HasSubstr("<title>&lt;a&amp;b&gt; \xEF\xBF\xBD.mtx</title>"));
  const std::string points = svg.substr(svg.find("points="));
  EXPECT_EQ(std::count(points.begin(), points.end(), ','), outcome.number("iterations") + 1);
}

TEST_F(ProgramSolve, CountsRowsFromOneInMessages) {
  const std::string file =
      folder.add("z", "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n1 2 1\n2 1 1\n");
  const Outcome outcome = run_kola({"solve", file, "--preconditioner", "jacobi"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("row 2"));
}

TEST_F(ProgramSolve, InfoDescribesTheMatrix) {
  const std::map<std::string, std::string> expected = {{"rows", "3"},         {"columns", "3"},
                                                       {"nonzeros", "7"},     {"frobenius_norm", "4.0"},
                                                       {"symmetric", "true"}, {"complex_symmetric", "false"},
                                                       {"block_size", "1"},   {"zero_diagonals", "0"}};
  EXPECT_EQ(run_kola({"info", matrix, "--json"}).json(), expected);
  EXPECT_THAT(run_kola({"info", "--problem", "elasticity:3"}).out, HasSubstr("block size      3\n"));
}

}  // namespace
}  // namespace kola::test
