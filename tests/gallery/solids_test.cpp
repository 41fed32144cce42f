#include <gtest/gtest.h>

#include <tuple>

#include "gallery/products.hpp"

namespace kola::gallery {
namespace {

void expect_rigid_motions_are_free(const Problem& problem) {
  ASSERT_EQ(problem.block_size, 3);
  for (int axis = 0; axis < 3; ++axis) {
    const auto translation = [&](Index j) { return j % 3 == axis ? 1 : 0; };
    const auto rotation = [&](Index j) {
      const double* node = &problem.coordinates[j - j % 3];
      const int a = (axis + 1) % 3, b = (axis + 2) % 3;
      return j % 3 == a ? -node[b] : j % 3 == b ? node[a] : 0;
    };
    for (Index i = 0; i < problem.rows; ++i) {
      EXPECT_EQ(problem.rhs[i], i % 3 == 2 ? -1 : 0);
      if (problem.coordinates[i - i % 3] == 1) continue;
      EXPECT_NEAR(row_times(problem, i, translation), 0, 1e-13 * entry(problem, i, i));
      EXPECT_NEAR(row_times(problem, i, rotation), 0, 1e-13 * entry(problem, i, i));
    }
    EXPECT_GT(energy(problem, translation), 0.5);
  }
}

TEST(GallerySolids, RigidMotionsStrainOnlyTheClampedLayer) {
  for (const char* name : {"elasticity:3", "plate:3", "rubber:3"}) {
    SCOPED_TRACE(name);
    expect_rigid_motions_are_free(make(name));
  }
}

TEST(GallerySolids, UniformStrainsShowTheMaterialAndTheVolume) {
  for (const auto& [name, nu, height] :
       {std::tuple{"elasticity:6", 0.3, 6.0}, {"plate:6", 0.3, 0.5}, {"rubber:6", 0.49, 6.0}}) {
    const Problem problem = make(name);
    EXPECT_EQ(problem.coordinates.back(), height) << name;
    const auto energy_of_moving_by_x = [&](int axis) {
      return energy(problem, [&](Index j) { return j % 3 == axis ? problem.coordinates[j - axis] : 0; });
    };
    // A stretch stores ∫ λ + 2μ, and a shear ∫ μ. Young's modulus is uniform between 1 and 2.
    const double shear = energy_of_moving_by_x(2);
    EXPECT_NEAR(energy_of_moving_by_x(0) / shear, (2 - 2 * nu) / (1 - 2 * nu), 1e-9) << name;
    EXPECT_NEAR(2 * (1 + nu) * shear / (36 * height), 1.5, 0.1) << name;
  }
}

}  // namespace
}  // namespace kola::gallery
