#include "support/on_device.hpp"

namespace kola::test {
namespace {

LinearOperator<double> without_entries(const LinearOperator<double>& A) {
  return {A.range(), A.domain(), [A](Vector<double>& y, const Vector<double>& x) { A.vmult(y, x); },
          [A](Vector<double>& y, const Vector<double>& x) { A.Tvmult(y, x); }};
}

TEST(OperatorSolver, ChoosesItsMethodByProbing) {
  const std::vector<std::pair<HostMatrix, std::string>> cases = {
      {laplacian(12), "cg"}, {tridiagonal(100, -1, 1.3, -1), "minres"}, {convection(12), "fgmres"}};
  for (const auto& [A, method] : cases) {
    const Numbers b = integers(A.m);
    const LinearOperator<double> matrix = without_entries(device_matrix(A));
    Solver<double> solver(matrix, LinearOperator<double>::identity(matrix.range()));
    Vector<double> x(A.m);
    const Report report = solver.solve(x, device_vector(b));
    EXPECT_TRUE(has_solved(report, A, numbers(x), b));
    EXPECT_EQ(report.solver, method);
    x = 0;
    const Report adjoint = solver.solve_transposed(x, device_vector(b));
    EXPECT_TRUE(has_solved(adjoint, transposed(A), numbers(x), b));
  }
}

TEST(OperatorSolver, TransposesAnOperatorThatHasLostItsSymmetrySinceTheSetup) {
  const HostMatrix A = convection(12);
  const Numbers b = integers(A.m);
  SparseMatrix<double> entries = device_matrix(laplacian(12));
  const auto identity = LinearOperator<double>::identity(entries.range());
  const auto multiply = [&](Vector<double>& y, const Vector<double>& x) { entries.vmult(y, x); };
  Solver<double> solver(without_entries(entries), identity);
  Solver<double> without_transpose({entries.range(), multiply}, identity);
  entries.update_values(values_of(A));
  Vector<double> x(A.m);
  const Report report = solver.solve_transposed(x, device_vector(b));
  EXPECT_TRUE(has_solved(report, transposed(A), numbers(x), b));
  EXPECT_TRUE(
      throws<UsageError>("no transpose", [&] { return without_transpose.solve_transposed(x, device_vector(b)); }));
}

TEST(OperatorSolver, TakesThePreconditionerOfAnotherSolverButNoneByName) {
  const HostMatrix A = laplacian(40);
  const Numbers b = integers(A.m);
  const SparseMatrix<double> matrix = device_matrix(A);
  const Options multigrid = Options().set("preconditioner", "amg");
  const LinearOperator<double> inverse = Solver<double>(matrix, multigrid).preconditioner();
  Vector<double> x(A.m);
  const Report report = Solver<double>(without_entries(matrix), inverse).solve(x, device_vector(b));
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  EXPECT_LT(report.iterations, 25);
  EXPECT_THROW(Solver<double>(matrix, inverse, multigrid), OptionError);
  EXPECT_THROW(Solver<double>(matrix, inverse, Options().set("solver", "direct")), OptionError);
}

TEST(ShouldStop, EndsASetupOrASolveAsTheTimeLimitDoes) {
  const HostMatrix A = laplacian(60);
  const Numbers b = integers(A.m);
  bool stops = true;
  Options options = Options().set("preconditioner", "amg");
  options.control.should_stop = [&] { return stops; };
  Solver<double> solver(device_matrix(A), options);
  Vector<double> x(A.m);
  EXPECT_EQ(solver.hierarchy(), nullptr);
  EXPECT_EQ(solver.solve(x, device_vector(b)).cause, Cause::time_limit);

  stops = false;
  solver.control().callback = [&](int iteration, double) { stops = iteration >= 2; };
  const Report report = solver.solve(x, device_vector(b));
  EXPECT_EQ(report.cause, Cause::time_limit);
  EXPECT_LE(report.iterations, 3);  // a GPU has one more under way
  EXPECT_TRUE(is_truthful(report, A, numbers(x), b));
}

}  // namespace
}  // namespace kola::test
