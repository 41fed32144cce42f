#include <gmock/gmock.h>

#include <cmath>
#include <kola/io/matrix_market.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

class ProgramOnRanks : public testing::Test {
 protected:
  static std::vector<double> numbers_in(const std::string& file) {
    return std::get<std::vector<double>>(read_vector(file));
  }

  static int occurrences(const std::string& text, const std::string& word) {
    int count = 0;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
    return count;
  }

  static void expect_one_error(const Outcome& outcome, const std::string& cause) {
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(occurrences(outcome.err, "kola: "), 1) << outcome.err;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }

  void expect_the_serial_solution() const {
    const std::vector<double> expected = numbers_in(serial_x);
    double largest = 0;
    for (const double entry : expected) largest = std::max(largest, std::abs(entry));
    EXPECT_THAT(numbers_in(x), testing::Pointwise(testing::DoubleNear(1e-7 * largest), expected));
  }

  void generate(const std::string& problem) const {
    ASSERT_EQ(run_kola({"generate", problem, "--output", matrix, "--rhs", b}).status, 0);
  }

  ScratchFolder folder;
  const std::string matrix = folder / "a.mtx";
  const std::string b = folder / "b.mtx";
  const std::string x = folder / "x.mtx";
  const std::string serial_x = folder / "serial.mtx";
};

TEST_F(ProgramOnRanks, WritesAFilesSolutionInItsOwnOrderAndResumesFromIt) {
  generate("tets:7");
  ASSERT_EQ(run_kola({"solve", matrix, "--rhs", b, "--rtol", "1e-12", "--output", serial_x}).status, 0);
  const Outcome outcome = run_kola_on(3, {"solve", matrix, "--rhs", b, "--rtol", "1e-12", "--output", x});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(occurrences(outcome.out, "on 3 ranks"), 1) << outcome.out;
  expect_the_serial_solution();
  EXPECT_EQ(run_kola_on(4, {"solve", matrix, "--rhs", b, "--initial", serial_x, "--json"}).number("iterations"), 0);
}

TEST_F(ProgramOnRanks, NamesAFreeRowAsTheFileCountsIt) {
  const int size = 200;
  const int unused = 37;
  std::string entries;
  for (int i = 1; i <= size; ++i) {  // a ring in a scattered order, which METIS undoes
    const int next = (i + 60) % size + 1;
    if (i != unused) entries += std::to_string(i) + " " + std::to_string(i) + " 3\n";
    if (i != unused && next != unused) entries += std::to_string(i) + " " + std::to_string(next) + " -1\n";
  }
  const std::string ring =
      folder.add("ring.mtx", "%%MatrixMarket matrix coordinate real general\n200 200 397\n" + entries);
  write_vector(b, std::vector<double>(size, 1));
  const Outcome outcome = run_kola_on(3, {"solve", ring, "--rhs", b, "--free-motion", x, "--json"});
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(outcome.number("free_row"), unused);
  EXPECT_THAT(outcome.json().at("notes"), testing::HasSubstr("row 37 is empty"));
  EXPECT_EQ(numbers_in(x).at(unused - 1), 1);
}

TEST_F(ProgramOnRanks, SolvesAModelProblemAsOneRankDoes) {
  const auto command = [](const std::string& output) -> std::vector<std::string> {
    return {"solve", "--problem", "poisson:11", "--preconditioner", "jacobi",   "--rtol",
            "1e-11", "--repeat",  "2",          "--json",           "--output", output};
  };
  const Outcome serial = run_kola(command(serial_x));
  const Outcome outcome = run_kola_on(4, command(x));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.number("ranks"), 4);
  EXPECT_EQ(outcome.number("rows"), 1331);
  EXPECT_EQ(outcome.number("nonzeros"), 1331 + 2 * 3 * 1210);
  EXPECT_NEAR(outcome.number("iterations"), serial.number("iterations"), 1);
  EXPECT_GT(outcome.number("peak_bytes"), 8 * outcome.number("nonzeros") / 4);
  expect_the_serial_solution();
}

TEST_F(ProgramOnRanks, SharesVectorFilesAmongTheRowsOfAModelProblem) {
  std::vector<double> ramp(125);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<double>(i);
  write_vector(b, ramp);
  ASSERT_EQ(
      run_kola({"solve", "--problem", "convection:5", "--rhs", b, "--rtol", "1e-12", "--output", serial_x}).status, 0);
  const Outcome outcome = run_kola_on(
      3, {"solve", "--problem", "convection:5", "--rhs", b, "--initial", serial_x, "--output", x, "--json"});
  EXPECT_EQ(outcome.number("iterations"), 0);
  expect_the_serial_solution();
}

TEST_F(ProgramOnRanks, SolvesForSeveralRightHandSides) {
  generate("poisson:6");
  write_vectors(b, {std::vector<double>(216, 1), std::vector<double>(216, -2)});
  for (const std::vector<std::string>& source : {std::vector<std::string>{matrix}, {"--problem", "poisson:6"}}) {
    std::vector<std::string> arguments = {"solve", "--rhs", b, "--output", x};
    arguments.insert(arguments.end(), source.begin(), source.end());
    ASSERT_EQ(run_kola_on(3, arguments).status, 0);
    EXPECT_EQ(run_kola({"solve", matrix, "--rhs", b, "--initial", x, "--json"}).number("iterations"), 0);
  }
}

TEST_F(ProgramOnRanks, SolvesFewerRowsThanThereAreRanks) {
  folder.add("a.mtx",
             "%%MatrixMarket matrix coordinate real general\n3 3 6\n3 3 4\n1 1 1\n1 1 1\n1 2 1\n2 2 3\n3 1 1\n");
  // A complex b has to reach the ranks that get none of it as well.
  const std::complex<double> unit(1, KOLA_WITH_COMPLEX);
  if (KOLA_WITH_COMPLEX) {
    write_vector(b, std::vector<std::complex<double>>{4.0 * unit, 6.0 * unit, 13.0 * unit});
  } else {
    write_vector(b, std::vector<double>{4, 6, 13});
  }
  const Outcome outcome = run_kola_on(4, {"solve", matrix, "--rhs", b, "--output", x});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  std::visit(
      [&](const auto& found) {
        for (int i = 0; i < 3; ++i) EXPECT_LT(std::abs(found[i] - (i + 1.0) * unit), 1e-6);
      },
      read_vector(x, 3));
}

TEST_F(ProgramOnRanks, AnUnconvergedSolveExitsWithOneOnEveryRank) {
  const Outcome outcome = run_kola_on(
      2, {"solve", "--problem", "tets:6", "--max-iterations", "2", "--history", folder / "h.csv", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json().at("status"), R"("iteration_limit")");
  EXPECT_EQ(occurrences(content_of(folder / "h.csv"), "\n"), 4);
}

TEST_F(ProgramOnRanks, InfoAgreesWithOneRank) {
  const auto expect_same_facts = [](int ranks, const std::string& file) {
    const Outcome serial = run_kola({"info", file, "--json"});
    const Outcome outcome = run_kola_on(ranks, {"info", file, "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const char* key : {"rows", "columns", "nonzeros", "symmetric", "block_size", "zero_diagonals"})
      EXPECT_EQ(outcome.json().at(key), serial.json().at(key)) << key << " of " << file;
    EXPECT_NEAR(outcome.number("frobenius_norm") / serial.number("frobenius_norm"), 1, 1e-12);
  };
  generate("elasticity:2");
  expect_same_facts(4, matrix);
  expect_same_facts(
      2, folder.add("wide.mtx", "%%MatrixMarket matrix coordinate real general\n3 7 4\n1 7 1\n2 2 2\n3 1 3\n3 3 4\n"));
}

TEST_F(ProgramOnRanks, AnErrorNamesTheRowOfTheFile) {
  // A chain that visits the rows in steps of 7, so that no good partition keeps their order.
  std::string text = "%%MatrixMarket matrix coordinate real general\n100 100 200\n";
  for (int row = 1; row <= 100; ++row) {
    const std::string number = std::to_string(row) + ' ';
    text.append(number).append(number).append(row == 58 ? "0\n" : "4\n");
    text.append(number).append(std::to_string((row + 6) % 100 + 1)).append(" 1\n");
  }
  expect_one_error(run_kola_on(3, {"solve", folder.add("a.mtx", text), "--preconditioner", "jacobi"}), "row 58");
}

TEST_F(ProgramOnRanks, ABadFileEndsEveryRankWithOneMessage) {
  folder.add("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 one\n");
  expect_one_error(run_kola_on(3, {"solve", matrix}), "a.mtx");
}

TEST_F(ProgramOnRanks, AFailedWriteEndsEveryRankWithOneMessage) {
  expect_one_error(run_kola_on(2, {"solve", "--problem", "poisson:4", "--output", "/dev/full"}), "/dev/full");
}

#if KOLA_WITH_TEUCHOS
TEST_F(ProgramOnRanks, AConfigurationReachesEveryRank) {
  const std::string file = folder.add("kola.yaml", "solver: bicgstab\nmax_iterations: 2");
  const Outcome outcome = run_kola_on(3, {"solve", "--problem", "poisson:8", "--config", file, "--json"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(outcome.number("iterations"), 2);
}
#endif

TEST_F(ProgramOnRanks, BadUsageIsReportedOnce) {
  expect_one_error(run_kola_on(2, {"solve", "--problem", "poison:4"}), "Did you mean poisson?");
}

TEST_F(ProgramOnRanks, CommandsWithoutASolveActOnce) {
  const std::vector<std::vector<std::string>> commands = {
      {"--help"}, {"options"}, {"generate", "poisson:2", "--output", "/dev/stdout"}};
  for (const std::vector<std::string>& command : commands) {
    const Outcome outcome = run_kola_on(2, command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, run_kola(command).out);
  }
}

}  // namespace
}  // namespace kola::test
