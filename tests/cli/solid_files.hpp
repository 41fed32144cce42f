#pragma once

#include <gmock/gmock.h>

#include <kola/gallery/gallery.hpp>
#include <kola/io/matrix_market.hpp>

#include "cli/program.hpp"
#include "io/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace kola::test {

/// A small solid in files, for the program's tests of multigrid.
class SolidFiles : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  static constexpr const char* problem = "elasticity:5";
  static constexpr int rows = 540;
  static constexpr int nodes = rows / 3;

  SolidFiles() {
    write_matrix(matrix, rows, solid.offsets, solid.columns, solid.values);
    write_vector(b, solid.rhs);
  }

  /// An `array` file of entry(row, column), which is a real part if there is an `imaginary` factor.
  template <class Value>
  std::string add_array(const char* name, int m, int n, Value entry, double imaginary = 0) const {
    std::ostringstream text;
    text << "%%MatrixMarket matrix array " << (imaginary != 0 ? "complex" : "real") << " general\n" << m << ' ' << n;
    for (int column = 0; column < n; ++column)
      for (int row = 0; row < m; ++row) {
        text << '\n' << entry(row, column);
        if (imaginary != 0) text << ' ' << imaginary * entry(row, column);
      }
    return folder.add(name, text.str());
  }

  std::string add_ones(int m, int n, double imaginary = 0) const {
    return add_array(
        "ones.mtx", m, n, [](int, int) { return 1; }, imaginary);
  }

  /// Each point `copies` times over.
  std::string add_coordinates(int copies = 1) const {
    return add_array("points.mtx", copies * nodes, 3, [&](int row, int axis) { return position(row / copies, axis); });
  }

  /// Three translations, then three rotations.
  double rigid_motion(int row, int mode) const {
    const int component = row % 3;
    if (mode < 3) return component == mode ? 1 : 0;
    if (component == (mode + 1) % 3) return -position(row / 3, (mode + 2) % 3);
    return component == (mode + 2) % 3 ? position(row / 3, (mode + 1) % 3) : 0;
  }

  std::string add_modes(int count = 6, double imaginary = 0) const {
    return add_array(
        "modes.mtx", rows, count, [&](int row, int mode) { return rigid_motion(row, mode); }, imaginary);
  }

  /// The matrix with a stored zero that no full block surrounds, so that its pattern shows no nodes.
  std::string add_matrix_without_blocks() const {
    gallery::Problem spoilt = solid;
    spoilt.columns.push_back(0);
    spoilt.values.push_back(0);
    ++spoilt.offsets.back();
    write_matrix(folder / "scalar.mtx", rows, spoilt.offsets, spoilt.columns, spoilt.values);
    return folder / "scalar.mtx";
  }

  struct Renumbering {
    std::string matrix, points, fields, modes;
  };

  /// Every `stride`-th row from the first, then from the second, and so on. A stride of 3 numbers by component.
  Renumbering add_renumbered(int stride) const {
    std::vector<int> old_rows;
    std::vector<Index> new_rows(rows);
    for (int first = 0; first < stride; ++first)
      for (int row = first; row < rows; row += stride) {
        new_rows[row] = static_cast<Index>(old_rows.size());
        old_rows.push_back(row);
      }
    std::vector<Offset> offsets = {0};
    std::vector<Index> columns;
    std::vector<double> values;
    for (const int row : old_rows) {
      for (Offset k = solid.offsets[row]; k < solid.offsets[row + 1]; ++k) {
        columns.push_back(new_rows[solid.columns[k]]);
        values.push_back(solid.values[k]);
      }
      offsets.push_back(static_cast<Offset>(values.size()));
    }
    write_matrix(folder / "renumbered.mtx", rows, offsets, columns, values);
    return {folder / "renumbered.mtx",
            add_array("points.mtx", rows, 3, [&](int row, int axis) { return position(old_rows[row] / 3, axis); }),
            add_array("fields.mtx", rows, 1, [&](int row, int) { return old_rows[row] % 3; }),
            add_array("modes.mtx", rows, 6, [&](int row, int mode) { return rigid_motion(old_rows[row], mode); })};
  }

  static Outcome run_amg(Words words, int ranks = 1) {
    words.insert(words.begin(), {"solve", "--preconditioner", "amg", "--json"});
    return ranks == 1 ? run_kola(words) : run_kola_on(ranks, words);
  }

  /// Whether the solve kept the promise for solids, on nodes of three unknowns with six modes.
  static testing::AssertionResult used_rigid_motions(const Outcome& outcome) {
    if (outcome.status == 0 && outcome.number("iterations") <= 30 && block_size(outcome, 0) == 3 &&
        block_size(outcome, 1) == 6)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << outcome.out << outcome.err;
  }

  static double block_size(const Outcome& outcome, int level) {
    return outcome.number_at("/hierarchy/levels/" + std::to_string(level) + "/block_size");
  }

  static void expect_refused(const Outcome& outcome, const std::string& words) {
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::HasSubstr(words));
  }

  void expect_modes_to_speed_up_the_bar(int ranks) const {
    const std::string bar = test_data() / "matrices" / "bar.mtx.gz";
    if (!std::filesystem::exists(bar)) GTEST_SKIP() << bar << " is absent";
    const std::string modes = test_data() / "matrices" / "bar_B.mtx.gz";
    const Outcome without = run_amg({bar}, ranks);
    const Outcome with = run_amg({bar, "--near-nullspace", modes}, ranks);
    ASSERT_EQ(without.status, 0) << without.out << without.err;
    ASSERT_EQ(with.status, 0) << with.out << with.err;
    EXPECT_LT(with.number("iterations"), without.number("iterations"));
    EXPECT_TRUE(used_rigid_motions(run_amg({bar, "--near-nullspace", modes, "--set", "amg.block_size=3"}, ranks)));
  }

  double position(int node, int axis) const { return solid.coordinates[3 * node + axis]; }

  const gallery::Problem solid = gallery::make(problem);
  ScratchFolder folder;
  const std::string matrix = folder / "a.mtx";
  const std::string b = folder / "b.mtx";
};

}  // namespace kola::test
