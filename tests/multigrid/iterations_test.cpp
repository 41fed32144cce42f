// How the iterations with the default options depend on the size, while the rows grow thirtyfold.
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

struct Refinement {
  const char* family;
  std::array<int, 3> sizes;
  std::array<int, 3> on_cpu;
  std::array<int, 3> on_gpu;
  const char* solver = "cg";
};

std::ostream& operator<<(std::ostream& out, const Refinement& refinement) { return out << refinement.family; }

/// The iterations at each size, which are expected to be near the measured ones.
std::array<int, 3> checked_iterations(const Refinement& refinement) {
  std::array<int, 3> rows{};
  std::array<int, 3> iterations{};
  for (int k = 0; k < 3; ++k) {
    SCOPED_TRACE(testing::Message() << "size " << refinement.sizes[k]);
    const Model model = from_gallery(detail::join(refinement.family, ":", refinement.sizes[k]));
    rows[k] = model.A.m;
    iterations[k] = iterations_for(model, multigrid_with(refinement.solver));
    EXPECT_LE(iterations[k], limit_for({refinement.on_cpu[k], refinement.on_gpu[k]}));
  }
  EXPECT_GE(rows.back(), 30 * rows.front());
  return iterations;
}

class FlatIterations : public testing::TestWithParam<Refinement> {};
INSTANTIATE_TEST_SUITE_P(Each, FlatIterations,
                         testing::Values(Refinement{"poisson", {14, 25, 44}, {8, 8, 9}, {8, 9, 10}},
                                         Refinement{"anisotropy", {14, 25, 44}, {7, 8, 9}, {10, 11, 12}},
                                         Refinement{"neumann", {14, 25, 44}, {9, 9, 10}, {9, 10, 11}},
                                         Refinement{"tets", {11, 20, 35}, {9, 9, 10}, {9, 10, 10}},
                                         Refinement{"elasticity", {5, 10, 17}, {13, 12, 14}, {12, 15, 15}},
                                         Refinement{"rubber", {5, 10, 17}, {56, 58, 60}, {53, 66, 65}}),
                         testing::PrintToStringParamName());

TEST_P(FlatIterations, GrowByAThirdAtMost) {
  const auto [coarse, medium, fine] = checked_iterations(GetParam());
  EXPECT_LE(std::max(medium, fine), 4.0 / 3 * coarse);
}

// Refining makes these problems harder: the wind's Péclet number is that of a cell, the plate keeps its two layers, and
// the stiff inclusions come to span more aggregates. Quadratic elements are aggregated as if they were linear.
class GrowingIterations : public testing::TestWithParam<Refinement> {};
INSTANTIATE_TEST_SUITE_P(Each, GrowingIterations,
                         testing::Values(Refinement{"convection", {14, 25, 44}, {10, 15, 17}, {15, 22, 28}, "gmres"},
                                         Refinement{"quadratic", {6, 11, 19}, {8, 10, 11}, {8, 10, 12}},
                                         Refinement{"jumps", {11, 20, 35}, {11, 11, 17}, {11, 12, 19}},
                                         Refinement{"plate", {6, 15, 36}, {14, 23, 41}, {16, 28, 59}}),
                         testing::PrintToStringParamName());

TEST_P(GrowingIterations, GrowMoreSlowlyThanTheSide) {
  const auto [coarse, medium, fine] = checked_iterations(GetParam());
  EXPECT_LT(fine * GetParam().sizes.front(), coarse * GetParam().sizes.back());
}

}  // namespace
}  // namespace kola::test
