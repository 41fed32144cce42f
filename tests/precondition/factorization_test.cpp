#include "support/on_device.hpp"
#include "support/test_data.hpp"

namespace kola::test {
namespace {

bool is_cholesky(const Recipe& recipe) { return recipe.options.preconditioner == PreconditionerKind::ic; }
bool is_natural(const Recipe& recipe) { return recipe.options.ic.ordering == Ordering::natural; }

/// For matrices that are well conditioned.
template <class Scalar = double>
double factor_tolerance(const Recipe& recipe) {
  return 100 * (recipe.options.ic.precision == Precision::single ? epsilon_of<float> : epsilon_of<Scalar>);
}

/// Values that suit the recipe's method.
HostMatrix suited(const Recipe& recipe, const HostMatrix& shape, Field field = Field::real, unsigned seed = 1) {
  return is_cholesky(recipe) ? definite(shape, field, seed) : dominant(shape, field, seed);
}

HostMatrix textbook_product(const Recipe& recipe, const HostMatrix& A, double shift = 0) {
  return is_cholesky(recipe) ? ic_product(A, shift) : ilu_product(A, shift);
}

/// Bipartite and not, unsymmetric, disconnected, and with node blocks.
std::vector<HostMatrix> small_graphs() {
  const HostMatrix nodes = with_dense_line(scattered(9, 9, 2), 4);
  const HostMatrix parts = disconnected(disconnected(laplacian(4), {3, 3, {}}), nine_point_laplacian(4));
  const HostMatrix one_way = pattern(35, 35, [](int row) { return std::vector<int>{row + 1, row + 2, row + 7}; });
  std::vector<HostMatrix> graphs = {laplacian(7), nine_point_laplacian(6), scattered(50, 50, 5), one_way, parts};
  for (int size = 2; size <= 8; ++size)
    graphs.push_back(in_blocks(size < 6 ? dominant(nodes) : nine_point_laplacian(2), size));
  return graphs;
}

template <class Scalar>
class Factors : public testing::Test {
 protected:
  /// Checks that factorising A gives M, in both products.
  static void expect_product(const Recipe& recipe, const HostMatrix& A, const HostMatrix& M) {
    SCOPED_TRACE(testing::Message() << recipe << " of " << A.m << " rows");
    const auto inverse = make_preconditioner(recipe.options, device_matrix<Scalar>(A));
    const Numbers r = integers(A.m, field_of<Scalar>);
    EXPECT_TRUE(is_near(multiply(M, vmult(inverse, r)), r, factor_tolerance<Scalar>(recipe)));
    EXPECT_TRUE(is_near(multiply(transposed(M), Tvmult(inverse, r)), r, factor_tolerance<Scalar>(recipe)));
  }
};
TYPED_TEST_SUITE(Factors, Scalars);

TYPED_TEST(Factors, InTheNaturalOrderAreTheTextbooks) {
  std::vector<HostMatrix> graphs = small_graphs();
  for (const int line : {0, 70, 143}) graphs.push_back(with_dense_line(laplacian(12), line));
  graphs.push_back(in_blocks(with_dense_line(laplacian(12), 140), 2));
  for (const Recipe& recipe : factorizations())
    for (const HostMatrix& graph : graphs) {
      if (!is_natural(recipe)) continue;
      const HostMatrix A = suited(recipe, graph, field_of<TypeParam>);
      this->expect_product(recipe, A, textbook_product(recipe, A));
    }
}

TYPED_TEST(Factors, AreExactWhereNoFillIsDropped) {
  const HostMatrix cliques = disconnected(in_blocks(diagonal_matrix({1}), 70), in_blocks(diagonal_matrix({1, 1}), 5));
  const HostMatrix arrow = with_dense_line({2500, 2500, {}}, 2499);
  for (const Recipe& recipe : factorizations()) {
    // No order fills a clique. A band and an arrow stay free of fill in their own order.
    std::vector<HostMatrix> graphs = {cliques};
    if (is_natural(recipe)) graphs.insert(graphs.end(), {in_blocks(tridiagonal(100, 1, 1, 1), 3), arrow});
    for (const HostMatrix& graph : graphs) {
      const HostMatrix A = suited(recipe, graph, field_of<TypeParam>);
      this->expect_product(recipe, A, A);
    }
  }
}

TYPED_TEST(Factors, InAnyOrderMultiplyToTheMatrixOnItsPattern) {
  // That defines a factorisation without fill, and fails if two neighbours in either direction share a colour.
  for (const Recipe& recipe : factorizations())
    for (const HostMatrix& graph : small_graphs()) {
      if (is_natural(recipe)) continue;
      SCOPED_TRACE(testing::Message() << recipe << " of " << graph.m << " rows");
      const HostMatrix A = suited(recipe, graph, field_of<TypeParam>);
      const auto inverse = make_preconditioner(recipe.options, device_matrix<TypeParam>(A));
      const double tolerance = factor_tolerance<TypeParam>(recipe);
      const Numbers r = integers(A.m);
      std::vector<Numbers> columns;
      Numbers adjoint_times_r;
      for (int j = 0; j < A.m; ++j) {
        Numbers unit(A.m);
        unit[j] = 1;
        adjoint_times_r.push_back(dot(r, columns.emplace_back(vmult(inverse, unit))));
      }
      EXPECT_TRUE(is_near(inverse_on_pattern(columns, A), compress(A).values, tolerance));
      EXPECT_TRUE(!is_cholesky(recipe) || is_near(vmult(inverse, r), adjoint_times_r, tolerance));
      for (Number& value : adjoint_times_r) value = std::conj(value);
      EXPECT_TRUE(is_near(Tvmult(inverse, r), adjoint_times_r, tolerance));
    }
}

class Factorizations : public testing::TestWithParam<Recipe> {
 protected:
  Preconditioner<double> factorize(const SparseMatrix<double>& matrix) const {
    if (is_cholesky(recipe)) return PreconditionIC<double>(matrix, options.ic);
    return PreconditionILU<double>(matrix, options.ilu);
  }

  const Recipe& recipe = GetParam();
  Options options = recipe.options;
};
INSTANTIATE_TEST_SUITE_P(Each, Factorizations, testing::ValuesIn(factorizations()), testing::PrintToStringParamName());

TEST_P(Factorizations, SaveAThirdOfJacobisIterations) {
  options.solver = SolverKind::cg;
  for (const HostMatrix& A : {laplacian(40), disconnected(nine_point_laplacian(40), laplacian(20))}) {
    const Numbers b = integers(A.m);
    const int with_jacobi = solve_by_hand(Options(options).set("preconditioner", "jacobi"), A, b).report.iterations;
    const auto [report, x] = solve_by_hand(options, A, b);
    EXPECT_TRUE(has_solved(report, A, x, b));
    EXPECT_LE(report.iterations, with_jacobi * 2 / 3);
  }
}

TEST_P(Factorizations, ScaleWithMatrixAndVectorFarPastTheRangeOfFloat) {
  const HostMatrix A = suited(recipe, in_blocks(laplacian(5), 3));
  const Numbers r = integers(A.m);
  const auto plain = factorize(device_matrix(A));
  for (const double of_matrix : {1e-100, -1.0, 1e100}) {
    const auto inverse = factorize(device_matrix(scaled(A, of_matrix)));
    for (const double of_vector : {1e-100, 0.0, 1e100}) {
      SCOPED_TRACE(testing::Message() << "A times " << of_matrix << ", r times " << of_vector);
      const double ratio = of_vector / of_matrix;
      const double tolerance = factor_tolerance(recipe);
      EXPECT_TRUE(is_near(vmult(inverse, scaled(r, of_vector)), scaled(vmult(plain, r), ratio), tolerance));
      EXPECT_TRUE(is_near(Tvmult(inverse, scaled(r, of_vector)), scaled(Tvmult(plain, r), ratio), tolerance));
    }
  }
}

TEST_P(Factorizations, AreExactForPairsOfUnknownsFarApart) {
  // Odd rows pair with a near row and even rows with a far one, so neighbours' columns differ by more than 16 bits.
  const int size = 70004;
  const auto partner = [](int row) { return std::vector<int>{row % 2 == 1 ? row ^ 2 : size - 2 - row}; };
  const HostMatrix A = suited(recipe, pattern(size, size, partner));
  const Numbers z = integers(size);
  EXPECT_TRUE(is_near(vmult(factorize(device_matrix(A)), multiply(A, z)), z, factor_tolerance(recipe)));
}

TEST_P(Factorizations, AddTheShiftThatIsAskedFor) {
  options.ic.shift = options.ilu.shift = 0.25;
  const HostMatrix A = suited(recipe, is_natural(recipe) ? laplacian(6) : in_blocks(diagonal_matrix({1, 1}), 4));
  const Numbers r = integers(A.m);
  const Numbers z = vmult(factorize(device_matrix(A)), r);
  EXPECT_TRUE(is_near(multiply(textbook_product(recipe, A, 0.25), z), r, factor_tolerance(recipe)));
}

TEST_P(Factorizations, ShiftPastAPivotThatCancels) {
  const auto inverse = factorize(device_matrix(in_blocks(diagonal_matrix({1}), 2)));
  const Numbers z = vmult(inverse, {1, 1});
  // The shifted matrix has the eigenvalue 2 + shift there.
  EXPECT_TRUE(is_near(z, {0.5, 0.5}, 0.01));
}

TEST_P(Factorizations, NameTheRowOfAMissingOrZeroDiagonal) {
  for (const auto& [row, words] : {std::pair(0, "row 0 "), std::pair(24, "row 24 ")}) {
    HostMatrix A = part_of(laplacian(5), [at = row](int i, int j) { return i != at || j != at; });
    EXPECT_TRUE(throws<SetupError>(words, [&] { return factorize(device_matrix(A)); }));
    A.entries.push_back({row, row, 0});
    EXPECT_TRUE(throws<SetupError>(words, [&] { return factorize(device_matrix(A)); }));
  }
}

TEST_P(Factorizations, RecoverFromAFailedRefresh) {
  auto matrix = device_matrix(diagonal_matrix({1, 1}));
  auto inverse = factorize(matrix);
  matrix.update_values({1, 0});
  EXPECT_TRUE(throws<SetupError>("row 1", [&] { inverse.refresh(); }));
  matrix.update_values({4, 16});
  inverse.refresh();
  EXPECT_TRUE(is_near(vmult(inverse, {4, 16}), {1, 1}, factor_tolerance(recipe)));
}

TEST_P(Factorizations, KeepTheirNumbersUntilRefreshedAndThenEqualFreshOnes) {
  const HostMatrix shape = in_blocks(nine_point_laplacian(5), 2);
  const Numbers r = integers(shape.m);
  auto matrix = device_matrix(suited(recipe, shape));
  auto inverse = factorize(matrix);
  const Numbers first = Tvmult(inverse, r);
  matrix *= 3;
  EXPECT_TRUE(is_near(Tvmult(inverse, r), first, recipe.repeatability()));
  for (unsigned seed = 1; seed <= 50; ++seed) {
    matrix.update_values(values_of(scaled(suited(recipe, shape, Field::real, seed), seed)));
    inverse.refresh();
  }
  const auto fresh = factorize(SparseMatrix<double>(matrix));
  EXPECT_TRUE(is_near(vmult(inverse, r), vmult(fresh, r), recipe.repeatability()));
  EXPECT_TRUE(is_near(Tvmult(inverse, r), Tvmult(fresh, r), recipe.repeatability()));
}

TEST(IncompleteCholesky, ShiftsKershawsMatrixAndDropsTheShiftWhenItCan) {
  // Definite, but the last pivot of IC(0) is −5 (Kershaw, J. Comput. Phys. 26, 1978).
  HostMatrix A = tridiagonal(4, -2, 3, -2);
  A.entries.insert(A.entries.end(), {{0, 3, 2}, {3, 0, 2}});
  const Numbers r = integers(4);
  for (const Backend backend : backends()) {
    auto matrix = device_matrix(A);
    PreconditionIC<double> ic(matrix, {Ordering::natural, Precision::full, backend});
    EXPECT_TRUE(is_near(multiply(ic_product(A, ic.shift()), vmult(ic, r)), r, 1e-12));
    EXPECT_TRUE(std::isnan(norm(multiply(ic_product(A, ic.shift() / 4), r)))) << "a smaller shift would do";
    matrix.update_values(values_of(definite(A)));
    ic.refresh();
    EXPECT_EQ(ic.shift(), 0);
  }
}

TEST(IncompleteCholesky, SolvesStiffnessMatricesOnWhichItMeetsNegativePivots) {
  for (const char* name : {"bcsstk14.mtx.gz", "bcsstk18.mtx.gz"}) {
    const std::filesystem::path file = test_data() / "matrices" / name;
    if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent";
    const HostMatrix A = from_file(file);
    const Numbers b = multiply(A, Numbers(A.m, 1));
    for (Recipe recipe : factorizations()) {
      if (!is_cholesky(recipe)) continue;
      const auto [report, x] = solve_by_hand(recipe.options.set("solver", "cg"), A, b);
      EXPECT_TRUE(has_solved(report, A, x, b)) << name << ", " << recipe;
      EXPECT_TRUE(!is_natural(recipe) || mentions(report, "shifted")) << name << ", " << recipe;
    }
  }
}

TEST(IncompleteCholesky, NamesWhatMakesAMatrixUnfit) {
  const auto refuses = [](const char* words, const HostMatrix& A) {
    return throws<SetupError>(words, [&] { return PreconditionIC<double>(device_matrix(A)); });
  };
  EXPECT_TRUE(refuses("row 2, column 3", disconnected(diagonal_matrix({1, 1}), tridiagonal(2, -1, 4, -2))));
  EXPECT_TRUE(refuses("negative in row 2", diagonal_matrix({1, 2, -3})));
  EXPECT_TRUE(refuses("no shift", tridiagonal(2, 1e6, 1, 1e6)));
}

TEST(IncompleteLU, RefusesCusparseInColoursOrWhereTheBuildLacksIt) {
  const Ordering ordering = KOLA_WITH_CUSPARSE != 0 ? Ordering::multicolour : Ordering::natural;
  const FactorizationOptions options{ordering, Precision::full, Backend::cusparse};
  EXPECT_THROW(PreconditionILU<double>(device_matrix(laplacian(3)), options), OptionError);
}

}  // namespace
}  // namespace kola::test
