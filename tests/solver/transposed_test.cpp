#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// Every seventh row keeps only its diagonal. Their columns stay.
HostMatrix with_kept_dirichlet_columns(const HostMatrix& A) {
  return part_of(A, [](int row, int column) { return row % 7 != 0 || row == column; });
}

template <class Scalar>
Report expect_transposed_solution(Solver<Scalar>& solver, const HostMatrix& A) {
  const Numbers b = integers(A.m, field_of<Scalar>);
  Vector<Scalar> x(A.m);
  Report report = solver.solve_transposed(x, device_vector<Scalar>(b));
  EXPECT_TRUE(has_solved(report, transposed(A), numbers(x), b));
  return report;
}

TEST(TransposedSolve, SharesTheSetupOfAMatrixThatIsSymmetricButForItsDirichletRows) {
  for (const HostMatrix& A : {laplacian(40), with_kept_dirichlet_columns(laplacian(40))}) {
    SparseMatrix<double> matrix = device_matrix(A);
    Solver<double> solver(matrix, Options().set("preconditioner", "amg").set("upkeep", "refresh"));
    const Report first = expect_transposed_solution(solver, A);
    EXPECT_EQ(first.upkeep, Upkeep::keep);
    EXPECT_EQ(first.solver, "cg");
    matrix *= 2;
    EXPECT_EQ(expect_transposed_solution(solver, scaled(A, 2)).upkeep, Upkeep::refresh);
    Vector<double> x(A.m);
    EXPECT_EQ(solver.solve(x, device_vector(integers(A.m))).upkeep, Upkeep::keep);
  }
}

TEST(TransposedSolve, KeepsUpASecondSetupForAnyOtherMatrix) {
  for (const HostMatrix& A : {convection(30), with_kept_dirichlet_columns(convection(30))}) {
    SparseMatrix<double> matrix = device_matrix(A);
    Solver<double> solver(matrix, Options().set("upkeep", "refresh"));
    EXPECT_EQ(expect_transposed_solution(solver, A).upkeep, Upkeep::rebuild);
    EXPECT_EQ(expect_transposed_solution(solver, A).upkeep, Upkeep::keep);
    matrix *= 2;
    EXPECT_EQ(expect_transposed_solution(solver, scaled(A, 2)).upkeep, Upkeep::refresh);
  }
}

TEST(TransposedSolve, FindsThatTheColumnOfAnEmptyRowMakesItSingular) {
  const HostMatrix A = part_of(laplacian(6), [](int row, int) { return row != 3; });
  Solver<double> solver(device_matrix(A));
  Vector<double> x(A.m);
  EXPECT_EQ(solver.solve_transposed(x, device_vector(Numbers(A.m, 1))).cause, Cause::singular);
}

#if KOLA_WITH_COMPLEX
TEST(TransposedSolve, DoesNotConjugate) {
  const HostMatrix A = with_kept_dirichlet_columns(definite(laplacian(20), Field::complex));
  Solver<Complex> solver(device_matrix<Complex>(A));
  EXPECT_EQ(expect_transposed_solution(solver, A).upkeep, Upkeep::keep);
}

TEST(TransposedSolve, ConjugatesTheNullSpace) {
  const Number i(0, 1);
  SparseMatrix<Complex> matrix = device_matrix<Complex>({2, 2, {{0, 0, 1}, {0, 1, i}, {1, 0, -i}, {1, 1, 1}}});
  matrix.set_nullspace({device_vector<Complex>({1, i})});
  Vector<Complex> x(2);
  EXPECT_TRUE(Solver<Complex>(matrix).solve_transposed(x, device_vector<Complex>({4, 0})).converged());
  EXPECT_TRUE(is_near(numbers(x), {1, i}, 1e-8));
}
#endif

TEST(SolversPreconditioner, IsTheInverseAfterADirectSolveAndFollowsTheValues) {
  const HostMatrix A = with_kept_dirichlet_columns(convection(12));
  const Numbers x = integers(A.m);
  SparseMatrix<double> matrix = device_matrix(A);
  const LinearOperator<double> inverse = Solver<double>(matrix, Options().set("solver", "direct")).preconditioner();
  EXPECT_TRUE(is_near(vmult(inverse, multiply(A, x)), x, 1e-13));
  matrix *= 2;
  EXPECT_TRUE(is_near(vmult(inverse, multiply(A, x)), scaled(x, 0.5), 1e-13));
}

}  // namespace
}  // namespace kola::test
