// Preconditioners as the inner methods of others.
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Report solved_with(const Model& model, const Options& options) {
  Vector<double> x(model.A.m);
  Report report = solve(device_matrix(model.A), x, device_vector(model.b), options);
  EXPECT_TRUE(has_solved(report, model.A, numbers(x), model.b));
  return report;
}

TEST(Nesting, CompleteFactorsSolveInOneIteration) {
  const Model model = from_gallery("poisson:6");
  for (const char* method : {"auto", "cg", "gmres"}) {
    const Report report = solved_with(model, Options().set("preconditioner", "lu").set("solver", method));
    EXPECT_EQ(report.preconditioner, "lu");
    EXPECT_EQ(report.iterations, 1) << method;
  }
}

TEST(Nesting, ChebyshevTakesFewerIterationsOverABetterInnerMethod) {
  const Model model = from_gallery("poisson:16");
  const auto iterations = [&](const char* inner) {
    Options options = Options().set("preconditioner", "chebyshev").set("chebyshev.inner", inner);
    const Report report = solved_with(model, options.set("chebyshev.smoothing_range", "4"));
    EXPECT_EQ(report.solver, "cg") << inner;
    return report.iterations;
  };
  EXPECT_EQ(iterations("auto"), iterations("jacobi"));
  EXPECT_LT(iterations("ic"), iterations("jacobi"));
  EXPECT_LT(iterations("amg"), iterations("ic"));
}

TEST(Nesting, AnUnsymmetricInnerMethodRulesOutCG) {
  const Options options = Options().set("preconditioner", "chebyshev").set("chebyshev.inner", "ilut");
  EXPECT_NE(solved_with(from_gallery("poisson:8"), options).solver, "cg");
}

TEST(Nesting, AnyPreconditionerServesInEachPartOfSchur) {
  const Model model = from_gallery("stokes:3");
  for (const char* part : {"schur.first", "schur.mass", "schur.laplacian"})
    for (const char* inner : {"none", "jacobi", "chebyshev", "ic", "ilu", "ilut", "amg", "lu"}) {
      SCOPED_TRACE(std::string(part) + "=" + inner);
      Options options = Options().set("preconditioner", "schur").set("gmres.restart", "300");
      EXPECT_EQ(solved_with(model, options.set(part, inner)).preconditioner, "schur");
    }
}

TEST(Nesting, AnInnerMethodTakesItsOwnOptions) {
  const Model model = from_gallery("stokes:4");
  Options options = Options().set("preconditioner", "schur").set("schur.first", "chebyshev");
  const int of_low_degree = solved_with(model, options.set("chebyshev.degree", "1")).iterations;
  EXPECT_LT(solved_with(model, options.set("chebyshev.degree", "8")).iterations, of_low_degree);
}

TEST(Nesting, NoPreconditionerMayContainItself) {
  const auto A = device_matrix(laplacian(3));
  for (const Options& options : {Options().set("chebyshev.inner", "chebyshev"),
                                 Options().set("chebyshev.inner", "schur").set("schur.mass", "chebyshev")})
    EXPECT_TRUE(throws<OptionError>("contain itself", [&] { return Solver<double>(A, options); }));
}

}  // namespace
}  // namespace kola::test
