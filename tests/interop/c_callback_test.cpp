// The parts of the C interface that call back, or that serve another code's method.
#include "c_fixture.hpp"

namespace kola::test {
namespace {

int multiply_by(void* matrix, kola_array y, kola_array x) {
  return kola_matrix_enqueue_multiply(static_cast<kola_matrix*>(matrix), y, x);
}

TEST_F(CInterface, SolveWithAnOperatorAndThePreconditionerOfAMatrix) {
  const HostMatrix A = laplacian(40);
  create(A);
  kola_matrix* inverse = nullptr;
  kola_matrix* product = nullptr;
  ASSERT_OK(kola_solver_set(solver, "preconditioner", "amg"));
  ASSERT_OK(kola_solver_preconditioner(&inverse, solver));
  ASSERT_OK(kola_solver_destroy(&solver));
  ASSERT_OK(kola_matrix_create_callback(&product, context, A.m, A.n, KOLA_DOUBLE, multiply_by, nullptr, matrix));
  ASSERT_OK(kola_solver_create(&solver, product));
  EXPECT_TRUE(fails(kola_matrix_update_values(product, array(values_of(A))), KOLA_USAGE_ERROR, "no entries"));
  solved(integers(A.m));
  EXPECT_GT(report().iterations, 50);

  ASSERT_OK(kola_solver_set_preconditioner(solver, inverse));
  ASSERT_OK(kola_matrix_destroy(&inverse));
  ASSERT_OK(kola_matrix_destroy(&product));
  EXPECT_TRUE(is_near(solved(multiply(A, integers(A.n))), integers(A.n), 1e-6));
  EXPECT_LT(report().iterations, 25);
}

TEST_F(CInterface, AMonitorThatFailsEndsTheSolveAndMayBeRemoved) {
  create(laplacian(20));
  int heard = 0;
  const auto monitor = [](void* last, int iteration, double) {
    return (*static_cast<int*>(last) = iteration) == 2 ? 42 : 0;
  };
  ASSERT_OK(kola_solver_set(solver, "preconditioner", "jacobi"));
  ASSERT_OK(kola_solver_set_monitor(solver, monitor, &heard));
  const std::vector<double> b(400, 1);
  std::vector<double> x(400);
  EXPECT_TRUE(
      fails(kola_solver_solve(solver, array(x), array(b)), KOLA_CALLBACK_ERROR, "monitor function returned 42"));
  ASSERT_OK(kola_solver_set_monitor(solver, nullptr, nullptr));
  ASSERT_OK(kola_solver_solve(solver, array(x), array(b)));
  EXPECT_EQ(heard, 2);
}

TEST_F(CInterface, QueuedWorkIsDoneOnceTheContextHasWaited) {
  const HostMatrix A = convection(10);
  create(A);
  const Vector<double> x = device_vector(integers(A.n));
  Vector<double> y(A.m);
  std::vector<double> copy(A.m);
  y.context().fence();
  ASSERT_OK(kola_matrix_enqueue_multiply(matrix, kola_doubles(y.data(), A.m), kola_doubles(x.data(), A.n)));
  ASSERT_OK(kola_context_wait(context));
  EXPECT_TRUE(is_near(numbers(y), multiply(A, integers(A.n)), 1e-15));
  ASSERT_OK(kola_context_copy(context, array(copy), kola_doubles(y.data(), A.m)));
  EXPECT_EQ(numbers(copy), numbers(y));
  EXPECT_TRUE(fails(kola_context_copy(context, array(copy), kola_doubles(y.data(), 3)), KOLA_USAGE_ERROR, "size"));
}

TEST_F(CInterface, RefusesATransportThatIsNotWhole) {
  kola_context* shared = nullptr;
  EXPECT_TRUE(fails(kola_context_create_transport(&shared, nullptr, {}), KOLA_USAGE_ERROR, "no rank 0 among 0"));
  EXPECT_TRUE(fails(kola_context_create_transport(&shared, nullptr, {0, 2, 0, nullptr, nullptr, nullptr}),
                    KOLA_USAGE_ERROR, "both"));
}

}  // namespace
}  // namespace kola::test
