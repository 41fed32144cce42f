// The C interface, from a program that has a Kokkos of its own. tests/package/c covers its start and end.
#include <gmock/gmock.h>

#include "c_fixture.hpp"
#include "support/bases.hpp"

namespace kola::test {
namespace {

TEST_F(CInterface, SolvesFromEitherBaseAndEitherTriangle) {
  const HostMatrix A = definite(laplacian(6));
  for (const int base : {0, +KOLA_ONE_BASED}) {
    for (const auto& [flag, triangle] :
         {std::pair(0, Triangle::general), {KOLA_UPPER, Triangle::upper}, {KOLA_LOWER, Triangle::lower}}) {
      create(triangle_of(A, triangle), base | flag);
      EXPECT_TRUE(is_near(solved(multiply(A, integers(A.n))), integers(A.n), 1e-7));
      EXPECT_STREQ(report().solver, "cg");
      EXPECT_EQ(report().verdict, KOLA_CONVERGED);
    }
  }
}

TEST_F(CInterface, CountsInMessagesAsTheInputDoes) {
  const std::vector<double> values = {1, not_a_number};
  EXPECT_TRUE(fails(kola_matrix_create_coo(&matrix, context, 2, 2, array(std::vector{0, 1}), array(std::vector{0, 0}),
                                           array(values), 0),
                    KOLA_INPUT_ERROR, "row 1, column 0"));
  EXPECT_TRUE(fails(kola_matrix_create_coo(&matrix, context, 2, 2, array(std::vector{1, 2}), array(std::vector{1, 1}),
                                           array(values), KOLA_ONE_BASED),
                    KOLA_INPUT_ERROR, "row 2, column 1"));
  EXPECT_TRUE(fails(kola_matrix_create_csr(&matrix, context, 2, 2, array(std::vector{1, 2, 3}),
                                           array(std::vector{1, 2}), array(values), 0),
                    KOLA_INPUT_ERROR, "KOLA_ONE_BASED"));
  EXPECT_EQ(matrix, nullptr);
  create({2, 2, {{0, 0, 1}, {1, 0, 1}}}, KOLA_ONE_BASED);
  ASSERT_OK(kola_solver_set(solver, "preconditioner", "jacobi"));
  EXPECT_TRUE(fails(kola_solver_setup(solver), KOLA_SETUP_ERROR, "row 2"));
}

TEST_F(CInterface, NamesTheFreeRowAsTheInputCountsAndGivesTheMotion) {
  const HostMatrix A = disconnected(laplacian(3), insulated_laplacian(2));
  std::vector<double> motion(A.m);
  for (const int base : {0, +KOLA_ONE_BASED}) {
    create(A, base);
    solved(Numbers(A.m, 1), KOLA_NOT_CONVERGED);
    EXPECT_STREQ(report().cause, "singular");
    EXPECT_EQ(report().free_row, 9 + base);
    EXPECT_THAT(report().text, testing::HasSubstr("row " + std::to_string(9 + base)));
    EXPECT_EQ(report().has_free_motion, 1);
    ASSERT_OK(kola_solver_free_motion(solver, array(motion)));
    EXPECT_THAT(motion, testing::ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1));
    EXPECT_TRUE(fails(kola_solver_free_motion(solver, kola_doubles(motion.data(), 3)), KOLA_USAGE_ERROR, "13"));

    solved(multiply(A, integers(A.m)));
    EXPECT_STREQ(report().cause, "none");
    EXPECT_EQ(report().free_row, -1);
    EXPECT_TRUE(fails(kola_solver_free_motion(solver, array(motion)), KOLA_USAGE_ERROR, "no free motion"));
  }
}

TEST_F(CInterface, TakesAndLiftsATimeLimit) {
  create(laplacian(6));
  ASSERT_OK(kola_solver_set(solver, "time_limit", "0"));
  solved(integers(36), KOLA_NOT_CONVERGED);
  EXPECT_EQ(report().verdict, KOLA_ITERATION_LIMIT);
  EXPECT_STREQ(report().cause, "time_limit");
  ASSERT_OK(kola_solver_set(solver, "time_limit", "none"));
  solved(integers(36));
}

TEST_F(CInterface, RefusesACopyOfADestroyedHandleWhateverWasCreatedSince) {
  create(laplacian(2));
  for (int round = 0; round < 20; ++round) {
    kola_matrix* old_matrix = matrix;
    kola_solver* old_solver = solver;
    create(laplacian(2));
    EXPECT_TRUE(fails(kola_solver_setup(old_solver), KOLA_USAGE_ERROR, "destroyed"));
    EXPECT_TRUE(fails(kola_matrix_destroy(&old_matrix), KOLA_USAGE_ERROR, "destroyed"));
    ASSERT_OK(kola_solver_setup(solver));
  }
}

TEST_F(CInterface, UsesDeviceArraysInPlaceOnACallersStream) {
  const Context own = Context::on_new_stream();
#if KOLA_WITH_CUDA
  ASSERT_OK(kola_context_destroy(&context));
  ASSERT_OK(kola_context_create(&context, own.execution_space().cuda_stream()));
#endif
  const HostMatrix A = convection(9);
  const Compressed rows = compress(A);
  const auto offsets = device_view(std::vector<std::int64_t>(rows.offsets.begin(), rows.offsets.end()));
  const auto columns = device_view(rows.columns, 1);
  const auto values = device_view(scalars(rows.values), 1);
  ASSERT_OK(kola_matrix_create_csr(&matrix, context, A.m, A.n, kola_int64s(offsets.data(), offsets.size()),
                                   kola_int32s(columns.data(), columns.size()),
                                   kola_doubles(values.data(), values.size()), 0));
  ASSERT_OK(kola_solver_create(&solver, matrix));
  Vector<double> x(A.n, own);
  auto b = device_vector(multiply(A, integers(A.n)), own);
  b *= 2;
  ASSERT_OK(kola_solver_solve(solver, kola_doubles(x.data(), A.n), kola_doubles(b.data(), A.m)));
  EXPECT_TRUE(is_near(numbers(x), scaled(integers(A.n), 2), 1e-6));
  ASSERT_OK(kola_solver_destroy(&solver));  // before its stream
  ASSERT_OK(kola_matrix_destroy(&matrix));
  ASSERT_OK(kola_context_destroy(&context));
}

TEST_F(CInterface, TakesOptionsAsTextAndReportsAFailure) {
  const HostMatrix A = laplacian(9);
  create(A);
  EXPECT_TRUE(fails(kola_solver_set(solver, "restart", "5"), KOLA_OPTION_ERROR, "gmres.restart"));
  ASSERT_OK(kola_solver_set(solver, "max_iterations", "2"));
  const Numbers x = solved(integers(A.m), KOLA_NOT_CONVERGED);
  EXPECT_EQ(report().verdict, KOLA_ITERATION_LIMIT);
  EXPECT_NEAR(report().residual, residual_norm(A, x, integers(A.m)), 1e-12);
  EXPECT_EQ(report().relative_residuals[2], report().relative_residual);
  const char* value = nullptr;
  ASSERT_OK(kola_solver_get(solver, "max_iterations", &value));
  EXPECT_STREQ(value, "2");
}

TEST_F(CInterface, FollowsNewValuesWithAHistoryAndANullspace) {
  const HostMatrix A = periodic_laplacian(6);
  create(A);
  ASSERT_OK(kola_matrix_set_nullspace(matrix, 1, array(std::vector<double>(A.n, 1)), {}));
  kola_history* history = nullptr;
  ASSERT_OK(kola_history_create(&history, KOLA_DOUBLE, 4));
  std::vector<double> first(A.n);
  std::vector<double> second(A.n);
  ASSERT_OK(kola_solver_solve_with_history(solver, array(first), array(scalars(integers(A.m))), history));
  ASSERT_OK(kola_matrix_update_values(matrix, array(values_of(scaled(A, 2)))));
  ASSERT_OK(kola_solver_solve_with_history(solver, array(second), array(scalars(integers(A.m))), history));
  EXPECT_EQ(report().iterations, 0);
  EXPECT_TRUE(is_near(numbers(second), scaled(numbers(first), 0.5), 1e-7));
  ASSERT_OK(kola_history_destroy(&history));
}

TEST_F(CInterface, GivesCoordinatesToMultigrid) {
  const Model model = clamped(free_truss(8, 3));
  create(model.A);
  ASSERT_OK(kola_solver_set(solver, "preconditioner", "amg"));
  solved(model.b);
  const int without = report().iterations;
  ASSERT_OK(kola_matrix_set_coordinates(matrix, 3, array(model.coordinates)));
  ASSERT_OK(kola_solver_setup(solver));
  solved(model.b);
  EXPECT_LT(report().iterations, without);
}

TEST_F(CInterface, GivesFieldsToMultigrid) {
  const Model solid = from_gallery("elasticity:8");
  const Renumbered renumbered(solid, shuffled(by_component(solid)));
  create(renumbered.system.A, KOLA_ONE_BASED);
  ASSERT_OK(kola_solver_set(solver, "preconditioner", "amg"));
  ASSERT_OK(kola_matrix_set_coordinates(matrix, 3, array(renumbered.system.coordinates)));
  solved(renumbered.system.b);
  const int without = report().iterations;
  EXPECT_TRUE(fails(kola_matrix_set_fields(matrix, array(std::vector<int>(3))), KOLA_INPUT_ERROR, "3 field numbers"));
  ASSERT_OK(kola_matrix_set_fields(matrix, array(renumbered.fields)));
  ASSERT_OK(kola_solver_setup(solver));
  solved(renumbered.system.b);
  EXPECT_LT(report().iterations, without);
}

TEST_F(CInterface, NamesTheSecondFieldInTheBaseOfTheMatrix) {
  const Model model = from_gallery("stokes:3");
  std::vector<bool> has_diagonal(model.A.m);
  for (const Entry& entry : model.A.entries)
    if (entry.row == entry.column) has_diagonal[entry.row] = true;
  for (const int base : {0, +KOLA_ONE_BASED}) {
    create(model.A, base);
    ASSERT_OK(kola_solver_set(solver, "preconditioner", "schur"));
    const Numbers with_found_field = solved(model.b);
    for (const int row : {base - 1, base + model.A.m})
      EXPECT_TRUE(fails(kola_matrix_set_second_field(matrix, kola_int32s(&row, 1)), KOLA_INPUT_ERROR,
                        detail::join("row ", row, ",").c_str()));
    EXPECT_TRUE(fails(kola_matrix_set_second_field(matrix, array(std::vector<double>(1))), KOLA_USAGE_ERROR,
                      "type of the rows"));

    ASSERT_OK(kola_matrix_set_second_field(matrix, kola_int32s(&base, 1)));
    EXPECT_TRUE(fails(kola_solver_setup(solver), KOLA_SETUP_ERROR, "the first field"));
    ASSERT_OK(kola_matrix_set_second_field(matrix, {}));
    ASSERT_OK(kola_solver_setup(solver));

    std::vector<int> pressures;
    for (int row = 0; row < model.A.m; ++row)
      if (!has_diagonal[row]) pressures.push_back(base + row);
    ASSERT_OK(kola_matrix_set_second_field(matrix, array(pressures)));
    ASSERT_OK(kola_solver_setup(solver));
    EXPECT_EQ(solved(model.b), with_found_field);
  }
}

#if KOLA_WITH_FLOAT && KOLA_WITH_COMPLEX
TEST_F(CInterface, MultipliesFloatsAndComplexNumbers) {
  const std::vector<int> zero = {0};
  const std::complex<double> z(1, 2);
  std::complex<double> square;
  ASSERT_OK(kola_matrix_create_coo(&matrix, context, 1, 1, array(zero), array(zero), kola_complexes(&z, 1), 0));
  ASSERT_OK(kola_matrix_multiply_transposed(matrix, kola_complexes(&square, 1), kola_complexes(&z, 1)));
  EXPECT_EQ(square, z * z);
  ASSERT_OK(kola_matrix_destroy(&matrix));
  const float three = 3;
  float nine = 0;
  ASSERT_OK(kola_matrix_create_coo(&matrix, context, 1, 1, array(zero), array(zero), kola_floats(&three, 1), 0));
  ASSERT_OK(kola_matrix_multiply(matrix, kola_floats(&nine, 1), kola_floats(&three, 1)));
  EXPECT_EQ(nine, 9);
}
#endif

TEST_F(CInterface, RefusesWrongHandlesAndArrays) {
  create(laplacian(2));
  const std::vector<double> four(4);
  EXPECT_TRUE(fails(kola_solver_solve(solver, array(four), array(four)), KOLA_USAGE_ERROR, "overlap"));
  EXPECT_TRUE(
      fails(kola_solver_solve(solver, array(four), array(std::vector<double>(3))), KOLA_USAGE_ERROR, "size of b"));
  EXPECT_TRUE(fails(kola_solver_solve(solver, array(four), array(std::vector<int>(4))), KOLA_USAGE_ERROR, "type of b"));
  EXPECT_TRUE(fails(kola_solver_setup(nullptr), KOLA_USAGE_ERROR, "null"));
  EXPECT_TRUE(fails(kola_solver_setup(reinterpret_cast<kola_solver*>(matrix)), KOLA_USAGE_ERROR, "a matrix was given"));
  kola_solver* const copy = solver;
  ASSERT_OK(kola_solver_destroy(&solver));
  EXPECT_TRUE(fails(kola_solver_setup(copy), KOLA_USAGE_ERROR, "destroyed"));
}

}  // namespace
}  // namespace kola::test
