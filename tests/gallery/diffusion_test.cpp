#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "gallery/products.hpp"

namespace kola::gallery {
namespace {

std::array<int, 3> places(Index row, int side) { return {row % side, row / side % side, row / side / side}; }

/// Of the stencil (−1, 2, −1), for a wave that advances by `angle` from point to point.
double line_eigenvalue(double angle) { return 2 - 2 * std::cos(angle); }

TEST(GalleryDiffusion, ASineWaveIsAnEigenvectorOfTheDirichletStencils) {
  const double h = std::acos(-1.0) / 6;
  // Each direction has its own frequency, which tells the conductivities apart.
  const auto wave = [h](Index i) {
    const auto [x, y, z] = places(i, 5);
    return std::sin(h * (x + 1)) * std::sin(2 * h * (y + 1)) * std::sin(3 * h * (z + 1));
  };
  for (const auto& [name, along_y] : {std::pair{"poisson:5", 1}, {"anisotropy:5", 1000}}) {
    const Problem problem = make(name);
    const double eigenvalue = line_eigenvalue(h) + along_y * line_eigenvalue(2 * h) + line_eigenvalue(3 * h);
    for (Index i = 0; i < 125; ++i)
      EXPECT_NEAR(row_times(problem, i, wave), eigenvalue * wave(i), 1e-14 * along_y) << name;
  }
}

TEST(GalleryDiffusion, ScalarRowsSumToZeroAwayFromTheBoundary) {
  for (const auto& [name, full_row] : {std::pair{"convection:5", 7}, {"tets:5", 15}, {"jumps:5", 15}}) {
    const Problem problem = make(name);
    int inner_rows = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      if (problem.offsets[i + 1] - problem.offsets[i] != full_row) continue;
      ++inner_rows;
      EXPECT_NEAR(row_times(problem, i, [](Index) { return 1; }), 0, 1e-14 * entry(problem, i, i)) << name;
    }
    EXPECT_EQ(inner_rows, 27) << name;
  }
}

TEST(GalleryDiffusion, UpwindingLeavesNoPositiveCoupling) {
  const Problem problem = make("convection:5");
  EXPECT_EQ(std::count_if(problem.values.begin(), problem.values.end(), [](double a) { return a > 0; }), 125);
}

TEST(GalleryDiffusion, ConstantsAndCosinesAreEigenvectorsOfNeumann) {
  const Problem problem = make("neumann:5");
  for (const double h : {0.0, std::acos(-1.0) / 5}) {
    const auto wave = [h](Index i) {
      double product = 1;
      for (const int place : places(i, 5)) product *= std::cos(h * (place + 0.5));
      return product;
    };
    for (Index i = 0; i < 125; ++i) EXPECT_NEAR(row_times(problem, i, wave), 3 * line_eigenvalue(h) * wave(i), 1e-14);
  }
}

TEST(GalleryDiffusion, NeumannsSourcesBalanceExactly) {
  for (const char* name : {"neumann:2", "neumann:7", "neumann:12"}) {
    const std::vector<double> b = make(name).rhs;
    EXPECT_EQ(std::accumulate(b.begin(), b.end(), 0.0), 0) << name;
    EXPECT_GT(*std::max_element(b.begin(), b.end()), 0) << name;
  }
}

TEST(GalleryDiffusion, JumpsHasEightFloatingInclusions) {
  const Problem problem = make("jumps:9");
  EXPECT_EQ(problem.columns, make("tets:9").columns);

  // Gives each node the lowest number that large couplings connect it with.
  std::vector<Index> label(problem.rows);
  std::iota(label.begin(), label.end(), 0);
  for (int sweep = 0; sweep < 27; ++sweep)
    for (Index i = 0; i < problem.rows; ++i)
      for (Offset k = problem.offsets[i]; k < problem.offsets[i + 1]; ++k)
        if (std::abs(problem.values[k]) > 1e3) label[i] = std::min(label[i], label[problem.columns[k]]);

  int inclusions = 0;
  for (Index first = 0; first < problem.rows; ++first) {
    if (label[first] != first || entry(problem, first, first) < 1e3) continue;
    ++inclusions;
    EXPECT_EQ(std::count(label.begin(), label.end(), first), 27);
    // Raising all of a floating inclusion costs energy only in the poor conductor around it.
    EXPECT_LT(energy(problem, [&](Index j) { return label[j] == first ? 1 : 0; }), 100);
  }
  EXPECT_EQ(inclusions, 8);
}

TEST(GalleryDiffusion, QuadraticElementsReproduceATriquadraticBubble) {
  // u = q(x) q(y) q(z) with q(t) = t (3 − t), so that −Δu = 2 (q(y) q(z) + q(z) q(x) + q(x) q(y)).
  const Problem problem = make("quadratic:3");
  ASSERT_EQ(problem.rows, 125);
  const auto q = [](int place) { return (place + 1) * (5 - place) / 4.0; };
  const auto bubble = [&](Index i) {
    const auto [x, y, z] = places(i, 5);
    return q(x) * q(y) * q(z);
  };
  // ∫ φ and ∫ q φ along a line, whose first node is the middle of a cell.
  const auto of_one = [](int place) { return place % 2 == 0 ? 2.0 / 3 : 1.0 / 3; };
  const auto of_q = [&](int place) { return of_one(place) * q(place) + (place % 2 == 0 ? -1.0 : 1.0) / 30; };
  for (Index i = 0; i < 125; ++i) {
    const auto [x, y, z] = places(i, 5);
    const double load =
        2 * (of_one(x) * of_q(y) * of_q(z) + of_q(x) * of_one(y) * of_q(z) + of_q(x) * of_q(y) * of_one(z));
    EXPECT_NEAR(row_times(problem, i, bubble), load, 1e-13);
    EXPECT_DOUBLE_EQ(problem.rhs[i], of_one(x) * of_one(y) * of_one(z));
  }
}

}  // namespace
}  // namespace kola::gallery
