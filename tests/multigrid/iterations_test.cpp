// The iterations that users are promised, with the default options.
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

int gallery_iterations(const std::string& name, int size, const char* solver = "cg") {
  SCOPED_TRACE(testing::Message() << name << ':' << size);
  return iterations_for(from_gallery(name + ":" + std::to_string(size)), multigrid_with(solver));
}

// The largest size of each is stored in single precision.
TEST(MultigridIterations, AreFewOnPoisson) {
  for (const int size : {5, 14, 32}) EXPECT_LE(gallery_iterations("poisson", size), promised_for_diffusion) << size;
}

TEST(MultigridIterations, AreFewOnTetrahedra) {
  for (const int size : {5, 12, 24}) EXPECT_LE(gallery_iterations("tets", size), promised_for_diffusion) << size;
}

TEST(MultigridIterations, AreFewOnElasticity) {
  for (const int size : {3, 6, 12}) EXPECT_LE(gallery_iterations("elasticity", size), promised_for_solids) << size;
}

TEST(MultigridIterations, AreModerateOnConvection) {
  for (const int size : {13, 26})
    EXPECT_LE(gallery_iterations("convection", size, "gmres"), promised_for_hard_problems) << size;
}

struct HardProblem {
  const char* name;
  int size;
  int limit = promised_for_hard_problems;
};

std::ostream& operator<<(std::ostream& out, const HardProblem& problem) { return out << problem.name; }

class HardProblems : public testing::TestWithParam<HardProblem> {};
INSTANTIATE_TEST_SUITE_P(Each, HardProblems,
                         testing::Values(HardProblem{"anisotropy", 13}, HardProblem{"jumps", 10},
                                         HardProblem{"neumann", 13}, HardProblem{"quadratic", 5},
                                         HardProblem{"plate", 10, promised_for_hard_solids},
                                         HardProblem{"rubber", 5, promised_for_hard_solids}),
                         testing::PrintToStringParamName());

TEST_P(HardProblems, TakeModerateIterationsThatStayNearlyFlat) {
  const HardProblem& problem = GetParam();
  const int coarse = gallery_iterations(problem.name, problem.size);
  const int fine = gallery_iterations(problem.name, 2 * problem.size);
  EXPECT_LE(coarse, problem.limit);
  EXPECT_LE(fine, problem.limit);
  EXPECT_LE(fine, 1.5 * coarse + 2);
}

}  // namespace
}  // namespace kola::test
