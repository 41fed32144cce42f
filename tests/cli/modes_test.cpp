#include <gmock/gmock.h>

#include <cmath>
#include <kola/base/config.hpp>
#include <kola/io/matrix_market.hpp>

#include "cli/matrix_files.hpp"
#include "cli/program.hpp"
#include "io/scratch_folder.hpp"

namespace kola::test {
namespace {

using testing::HasSubstr;

/// A string of linear elements, with its nodes in a scattered order.
class StringFiles : public testing::Test {
 protected:
  static constexpr int size = 200;

  static int row_of(int node) { return 37 * node % size; }
  static double angle_of(int mode) { return (mode + 1) * M_PI / (size + 1); }
  static double eigenvalue_of(int mode) {
    return (2 - 2 * std::cos(angle_of(mode))) / (4 + 2 * std::cos(angle_of(mode)));
  }

  std::string add(const std::string& name, double diagonal, double beside, int rows = size) const {
    HostMatrix A{rows, rows, {}};
    for (int i = 0; i < rows; ++i)
      for (int j = std::max(i - 1, 0); j < std::min(i + 2, rows); ++j)
        A.entries.push_back({row_of(i) % rows, row_of(j) % rows, i == j ? diagonal : beside});
    return folder.add(name, matrix_market_text(A));
  }

  /// The outcome holds `count` modes from number `first` on, and `shapes` their sines.
  void expect_modes(const Outcome& outcome, int first, int count) const {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_EQ(outcome.size_at("/eigenvalues"), count);
    const auto columns = read_vectors(shapes, size);
    ASSERT_EQ(columns.size(), count);
    for (int j = 0; j < count; ++j) {
      EXPECT_NEAR(outcome.number_at("/eigenvalues/" + std::to_string(j)) / eigenvalue_of(first + j), 1, 1e-9);
      EXPECT_LE(outcome.number_at("/residuals/" + std::to_string(j)), 1e-6);
      const auto& shape = std::get<std::vector<double>>(columns[j]);
      const double angle = angle_of(first + j);
      const double amplitude = std::copysign(1 / std::sqrt((size + 1) * (2 + std::cos(angle))), shape[0]);
      for (int node = 0; node < size; ++node)
        ASSERT_NEAR(shape[row_of(node)], amplitude * std::sin((node + 1) * angle), 1e-6) << j << ", " << node;
    }
  }

  ScratchFolder folder;
  const std::string K = add("K.mtx", 2, -1), M = add("M.mtx", 4, 1), shapes = folder / "shapes.mtx";
};

using ProgramModes = StringFiles;

TEST_F(ProgramModes, AreTheLowestOrThoseNearAShift) {
  expect_modes(run_kola({"modes", K, "--mass", M, "--count", "5", "--output", shapes, "--json"}), 0, 5);
  const std::string shift = std::to_string(eigenvalue_of(50));
  expect_modes(run_kola({"modes", K, "--mass", M, "--count", "3", "--shift", shift, "--output", shapes, "--json"}), 49,
               3);
}

TEST_F(ProgramModes, AreListedEvenIfTheyDidNotConverge) {
  const Outcome outcome = run_kola({"modes", "--problem", "poisson:12", "--count", "2", "--max-iterations", "1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("mode 2"));
}

TEST_F(ProgramModes, AreRefusedWithTheCause) {
  const auto expect_refused = [](const std::vector<std::string>& words, const char* cause) {
    const Outcome outcome = run_kola(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refused({"modes", K}, "--count");
  expect_refused({"modes", K, "--count", "201"}, "only 200");
  expect_refused({"modes", K, "--count", "2", "--shift", "nan"}, "--shift");
  expect_refused({"modes", K, "--count", "2", "--mass", add("small.mtx", 4, 1, 100)}, "100 x 100");
  expect_refused({"modes", K, "--count", "2", "--mass", add("indefinite.mtx", 1, 1)}, "negative mass");
  expect_refused({"modes", K, "--count", "2", "--mass", M, "--output", M}, "M.mtx");
  expect_refused({"modes", "--problem", "convection:6", "--count", "2"}, "symmetric");
}

#if KOLA_WITH_MPI
using ProgramModesOnRanks = StringFiles;

TEST_F(ProgramModesOnRanks, FollowTheOrderOfTheFiles) {
  expect_modes(run_kola_on(3, {"modes", K, "--mass", M, "--count", "5", "--output", shapes, "--json"}), 0, 5);
}
#endif

}  // namespace
}  // namespace kola::test
