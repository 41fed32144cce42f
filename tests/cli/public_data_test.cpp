// The program against the indexes of the public matrices and format samples.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <kola/base/config.hpp>
#include <kola/io/matrix_market.hpp>
#include <sstream>

#include "base/option_table.hpp"
#include "cli/program.hpp"
#include "io/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace kola::test {
namespace {

using Record = std::map<std::string, std::string>;

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream text(line);
  for (std::string cell; std::getline(text, cell, '\t');) cells.push_back(cell);
  return cells;
}

/// The rows of a folder's index.tsv that this build can hold, with "file" as a path.
std::vector<Record> read_index(const char* folder) {
  std::ifstream file(test_data() / folder / "index.tsv");
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> names = cells_of(line);
  std::vector<Record> records;
  while (std::getline(file, line)) {
    const bool is_complex = line.find("complex") != std::string::npos || line.find("hermitian") != std::string::npos;
    if (is_complex && KOLA_WITH_COMPLEX == 0) continue;
    const std::vector<std::string> cells = cells_of(line);
    Record& record = records.emplace_back();
    for (std::size_t c = 0; c < cells.size(); ++c) record[names.at(c)] = cells[c];
    record["file"] = test_data() / folder / record["file"];
  }
  return records;
}

void expect_indexed_norm(const Outcome& outcome, const Record& record) {
  const double norm = std::stod(record.at("frobenius_norm"));
  EXPECT_NEAR(outcome.number("frobenius_norm"), norm, 1e-12 * norm);
}

double norm_of_row_sums(const std::string& file) {
  const CoordinateMatrix matrix = read_matrix(file);
  std::vector<std::complex<double>> sums(matrix.m);
  std::visit(
      [&](const auto& values) {
        for (std::size_t k = 0; k < values.size(); ++k) sums[matrix.rows[k]] += values[k];
      },
      matrix.values);
  double squares = 0;
  for (const std::complex<double>& sum : sums) squares += std::norm(sum);
  return std::sqrt(squares);
}

void expect_indexed_iterations(const Record& record, const char* preconditioner, const std::string& column) {
  // The other cells, such as "breakdown", describe what Kola is free to repair.
  if (record.at(column).find_first_not_of("0123456789") != std::string::npos) return;
  // The index's few iterations leave the interior of this one unsolved, as the test below shows.
  if (record.at("file").find("watt_2") != std::string::npos) return;
  SCOPED_TRACE(record.at("file") + " with " + preconditioner);
  // The index stops at ‖r‖ ≤ 1e-8 ‖b‖, however badly the rows are scaled. An absolute tolerance does the same.
  const std::string atol = detail::format_number(1e-8 * norm_of_row_sums(record.at("file")));
  const Outcome outcome =
      run_kola({"solve", record.at("file"), "--solver", record.at("solver") == "CG" ? "cg" : "gmres",
                "--preconditioner", preconditioner, "--set", "ic.ordering=natural", "--set", "ilu.ordering=natural",
                "--set", "precision=double", "--rtol", "0", "--atol", atol, "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const double expected = std::stod(record.at(column));
  EXPECT_NEAR(outcome.number("iterations"), expected, std::max(2.0, 0.1 * expected));
}

class ProgramOnPublicData : public testing::Test {
 protected:
  void SetUp() override {
    if (samples.empty() || matrices.empty()) GTEST_SKIP() << "no test data in " << test_data();
  }

  const std::vector<Record> samples = read_index("format");
  const std::vector<Record> matrices = read_index("matrices");
};

TEST_F(ProgramOnPublicData, ReadsOrRefusesEachFormatSample) {
  for (const Record& sample : samples) {
    SCOPED_TRACE(sample.at("file"));
    const Outcome outcome = run_kola({"info", sample.at("file"), "--json"});
    if (sample.at("validity") == "invalid") {
      EXPECT_EQ(outcome.status, 2);
      EXPECT_NE(outcome.err.find(sample.at("file") + ", line "), std::string::npos) << outcome.err;
      continue;
    }
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    if (sample.at("shape").empty()) continue;
    EXPECT_EQ(outcome.json().at("rows") + "x" + outcome.json().at("columns"), sample.at("shape"));
    expect_indexed_norm(outcome, sample);
  }
}

TEST_F(ProgramOnPublicData, DescribesEachMatrixAsIndexed) {
  for (const Record& matrix : matrices) {
    SCOPED_TRACE(matrix.at("file"));
    const Outcome outcome = run_kola({"info", matrix.at("file"), "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json().at("rows"), matrix.at("rows"));
    EXPECT_EQ(outcome.json().at("nonzeros"), matrix.at("nonzeros"));
    expect_indexed_norm(outcome, matrix);
  }
}

TEST_F(ProgramOnPublicData, DefaultsSolveEverySystemWithAndWithoutTheDirectSolve) {
  for (const Record& matrix : matrices)
    for (const char* option : {"auto.direct=true", "auto.direct=false"}) {
      SCOPED_TRACE(matrix.at("file") + " with " + option);
      const Outcome outcome = run_kola({"solve", matrix.at("file"), "--json", "--set", option});
      EXPECT_EQ(outcome.status, 0) << outcome.out;
      EXPECT_LE(outcome.number("relative_residual"), matrix.at("file").find("nos7") != std::string::npos ? 1e-7 : 1e-8);
    }
}

TEST_F(ProgramOnPublicData, BadlyScaledSystemsGetTheirSolutionOfOnes) {
  const ScratchFolder folder;
  for (const char* name : {"watt_2.mtx.gz", "bcsstk14.mtx.gz", "bcsstk18.mtx.gz"}) {
    const std::string file = test_data() / "matrices" / name;
    ASSERT_EQ(run_kola({"solve", file, "--preconditioner", "jacobi", "--output", folder / "x.mtx"}).status, 0) << name;
    const auto x = std::get<std::vector<double>>(read_vector(folder / "x.mtx"));
    double squares = 0;
    for (const double entry : x) squares += (entry - 1) * (entry - 1);
    EXPECT_LT(std::sqrt(squares / static_cast<double>(x.size())), 1e-5) << name;
  }
}

TEST_F(ProgramOnPublicData, JacobiTakesTheIndexedIterations) {
  for (const Record& matrix : matrices) expect_indexed_iterations(matrix, "jacobi", "jacobi_iterations");
}

TEST_F(ProgramOnPublicData, NaturalOrderFactorisationsTakeTheIndexedIterations) {
  for (const Record& matrix : matrices)
    expect_indexed_iterations(matrix, matrix.at("spd") == "yes" ? "ic" : "ilu", "ic0_or_ilu0_iterations");
}

}  // namespace
}  // namespace kola::test
