#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>

namespace kola::gallery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double row_times(const Problem& problem, Index row, const std::function<double(Index)>& x) {
  double sum = 0;
  for (Offset k = problem.offsets[row]; k < problem.offsets[row + 1]; ++k)
    sum += problem.values[k] * x(problem.columns[k]);
  return sum;
}

double entry(const Problem& problem, Index row, Index column) {
  return row_times(problem, row, [column](Index j) { return j == column ? 1 : 0; });
}

template <class T>
void append(std::vector<T>& whole, const std::vector<T>& part) {
  whole.insert(whole.end(), part.begin(), part.end());
}

TEST(Gallery, HasAnEntryForEachPairOfNeighbours) {
  EXPECT_EQ(make("poisson:1").values, std::vector<double>{6});
  EXPECT_EQ(make("convection:4").values.size(), 64U + 2 * (3 * 48));
  EXPECT_EQ(make("tets:4").values.size(), 64U + 2 * (3 * 48 + 3 * 36 + 27));  // axes, face and body diagonals
  EXPECT_EQ(make("elasticity:1").values.size(), 12U * 12);
  EXPECT_EQ(make("elasticity:4").rows, 3 * 4 * 5 * 5);
}

TEST(Gallery, RowsAreSortedAndSymmetricWhereItSaysSo) {
  for (const std::string& name : names()) {
    const Problem problem = make(name + ":4");
    double asymmetry = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      const auto end = problem.columns.begin() + problem.offsets[i + 1];
      EXPECT_EQ(std::adjacent_find(problem.columns.begin() + problem.offsets[i], end, std::greater_equal<>()), end);
      for (Offset k = problem.offsets[i]; k < problem.offsets[i + 1]; ++k)
        asymmetry = std::max(asymmetry, std::abs(problem.values[k] - entry(problem, problem.columns[k], i)));
    }
    EXPECT_EQ(asymmetry < 1e-12, problem.symmetric) << name;
    EXPECT_EQ(problem.symmetric, name != "convection");
  }
}

TEST(Gallery, ASineWaveIsAnEigenvectorOfPoisson) {
  const Problem problem = make("poisson:5");
  const double h = std::acos(-1.0) / 6;
  const auto wave = [h](Index i) {
    double product = 1;
    for (const int place : {i % 5, i / 5 % 5, i / 25}) product *= std::sin(h * (place + 1));
    return product;
  };
  for (Index i = 0; i < 125; ++i) EXPECT_NEAR(row_times(problem, i, wave), 6 * (1 - std::cos(h)) * wave(i), 1e-14);
}

TEST(Gallery, ScalarRowsSumToZeroAwayFromTheBoundary) {
  for (const auto& [name, full_row] : {std::pair{"convection:5", 7}, {"tets:5", 15}}) {
    const Problem problem = make(name);
    int inner_rows = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      if (problem.offsets[i + 1] - problem.offsets[i] != full_row) continue;
      ++inner_rows;
      EXPECT_NEAR(row_times(problem, i, [](Index) { return 1; }), 0, 1e-12) << name;
    }
    EXPECT_EQ(inner_rows, 27) << name;
  }
}

TEST(Gallery, UpwindingLeavesNoPositiveCoupling) {
  const Problem problem = make("convection:5");
  EXPECT_EQ(std::count_if(problem.values.begin(), problem.values.end(), [](double a) { return a > 0; }), 125);
}

TEST(Gallery, RigidMotionsStrainOnlyTheClampedLayer) {
  const Problem problem = make("elasticity:3");
  ASSERT_EQ(problem.block_size, 3);
  for (int axis = 0; axis < 3; ++axis) {
    const auto translation = [&](Index j) { return j % 3 == axis ? 1 : 0; };
    const auto rotation = [&](Index j) {
      const double* node = &problem.coordinates[j - j % 3];
      const int a = (axis + 1) % 3, b = (axis + 2) % 3;
      return j % 3 == a ? -node[b] : j % 3 == b ? node[a] : 0;
    };
    double clamping_force = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      EXPECT_EQ(problem.rhs[i], i % 3 == 2 ? -1 : 0);
      clamping_force += translation(i) * row_times(problem, i, translation);
      if (problem.coordinates[i - i % 3] == 1) continue;
      EXPECT_NEAR(row_times(problem, i, translation), 0, 1e-13);
      EXPECT_NEAR(row_times(problem, i, rotation), 0, 1e-13);
    }
    EXPECT_GT(clamping_force, 1);
  }
}

TEST(Gallery, PartsConcatenateToTheWhole) {
  for (const char* name : {"poisson:1", "convection:7", "tets:22", "elasticity:4"}) {
    const Problem whole = make(name);
    Problem joined;
    joined.offsets = {0};
    for (int rank = 0; rank < 7; ++rank) {
      const Problem part = make(name, {rank, 7});
      EXPECT_EQ(part.rows, whole.rows);
      EXPECT_EQ(part.first_row, static_cast<GlobalIndex>(joined.rhs.size()));
      EXPECT_EQ(part.first_row % whole.block_size, 0);
      const Offset before = joined.offsets.back();
      for (std::size_t i = 1; i < part.offsets.size(); ++i) joined.offsets.push_back(before + part.offsets[i]);
      append(joined.columns, part.columns);
      append(joined.values, part.values);
      append(joined.rhs, part.rhs);
      append(joined.coordinates, part.coordinates);
    }
    EXPECT_TRUE(joined.offsets == whole.offsets && joined.columns == whole.columns) << name;
    EXPECT_TRUE(joined.values == whole.values && joined.rhs == whole.rhs) << name;
    EXPECT_EQ(joined.coordinates, whole.coordinates) << name;
  }
}

TEST(Gallery, MakesASmallPartOfAProblemTooLargeForOneRank) {
  const Problem part = make("tets:1290", {999'999, 1'000'000});
  EXPECT_EQ(part.first_row + static_cast<GlobalIndex>(part.rhs.size()), GlobalIndex{1290} * 1290 * 1290);
}

TEST(Gallery, RefusesWhatItCannotMake) {
  EXPECT_THAT([] { make("poison:4"); }, ThrowsMessage<InputError>(HasSubstr("Did you mean poisson?")));
  for (const char* bad : {"", "tets", "tets:", "tets:0", "tets:-3", "tets:4x", "tets:2.5", "tets:1291",
                          "elasticity:2147483647", "poisson:99999999999"})
    EXPECT_THROW(make(bad), InputError) << bad;
  EXPECT_THROW(make("tets:2", {2, 2}), InputError);
  if (KOLA_WIDE_OFFSETS == 0) {
    EXPECT_THAT([] { make("elasticity:300"); }, ThrowsMessage<InputError>(HasSubstr("KOLA_WIDE_OFFSETS")));
  }
}

}  // namespace
}  // namespace kola::gallery
