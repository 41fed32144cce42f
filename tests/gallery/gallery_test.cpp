#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <kola/base/error.hpp>
#include <kola/gallery/gallery.hpp>

#include "gallery/products.hpp"

namespace kola::gallery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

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
  EXPECT_EQ(make("plate:4").rows, 3 * 4 * 5 * 3);
  EXPECT_EQ(make("quadratic:1").values.size(), 1U);
  EXPECT_EQ(make("quadratic:3").values.size(), 15U * 15 * 15);  // 2 + 4 + 3 + 4 + 2 along a line
}

TEST(Gallery, RowsAreSortedAndSymmetricWhereItSaysSo) {
  for (const std::string& name : names()) {
    const Problem problem = make(name + ":4");
    double asymmetry = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      const auto end = problem.columns.begin() + problem.offsets[i + 1];
      EXPECT_EQ(std::adjacent_find(problem.columns.begin() + problem.offsets[i], end, std::greater_equal<>()), end);
      for (Offset k = problem.offsets[i]; k < problem.offsets[i + 1]; ++k)
        asymmetry = std::max(asymmetry, std::abs(problem.values[k] - entry(problem, problem.columns[k], i)) /
                                            std::max(entry(problem, i, i), 0.1));
    }
    EXPECT_EQ(asymmetry < 1e-14, problem.symmetric) << name;
    EXPECT_EQ(problem.symmetric, name != "convection");
  }
}

TEST(Gallery, PartsConcatenateToTheWhole) {
  for (const char* name : {"poisson:1", "convection:7", "tets:22", "elasticity:4", "anisotropy:5", "jumps:12",
                           "neumann:6", "quadratic:4", "plate:5", "rubber:3", "stokes:1", "unsteady_stokes:3"}) {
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
                          "elasticity:2147483647", "quadratic:2147483647", "plate:2147483647", "poisson:99999999999"})
    EXPECT_THROW(make(bad), InputError) << bad;
  EXPECT_THROW(make("tets:2", {2, 2}), InputError);
  if (KOLA_WIDE_OFFSETS == 0) {
    EXPECT_THAT([] { make("elasticity:300"); }, ThrowsMessage<InputError>(HasSubstr("KOLA_WIDE_OFFSETS")));
  }
}

}  // namespace
}  // namespace kola::gallery
