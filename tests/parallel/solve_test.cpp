#include <sstream>

#include "parallel/sharing.hpp"

namespace kola::test {
namespace {

/// `recipes`, with CG in both of its forms.
std::vector<Recipe> with_both_cg_forms(const std::vector<Recipe>& recipes) {
  std::vector<Recipe> all;
  for (Recipe recipe : recipes) {
    recipe.options.cg.single_reduction = false;
    all.push_back(recipe);
    if (recipe.options.solver != SolverKind::cg) continue;
    recipe.name += "_single_reduction";
    recipe.options.cg.single_reduction = true;
    all.push_back(recipe);
  }
  return all;
}

/// All of a report, to the bit, but the times and the memory.
std::string verdict_of(const Report& report) {
  std::ostringstream text;
  text << std::hexfloat << to_string(report.status) << ' ' << report.iterations << ' ' << report.residual << ' '
       << report.relative_residual << ' ' << report.solver << ' ' << report.preconditioner;
  for (const double residual : report.history) text << ' ' << residual;
  for (const std::string& note : report.notes) text << '\n' << note;
  return text.str();
}

std::string of_first_rank(std::string text) {
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

template <class Scalar>
void expect_solved_alike_on_all_ranks(const Sharing& sharing, const Options& options) {
  const HostMatrix A = definite(nine_point_laplacian(6), field_of<Scalar>);
  const Numbers b = integers(A.m, field_of<Scalar>);
  const auto [report, x] = shared_solve(shared_matrix<Scalar>(sharing, A), b, options);
  EXPECT_TRUE(has_solved(report, A, x, b));
  EXPECT_EQ(verdict_of(report), of_first_rank(verdict_of(report)));
}

/// The reductions that iterations `from` to `to` add to a solve.
std::int64_t reductions_between(int from, int to, Options options) {
  const auto matrix = shared_matrix(even_sharing(), laplacian(16));
  const Communicator& ranks = matrix.context().communicator();
  const auto reductions_up_to = [&](int limit) {
    options.control.max_iterations = limit;
    const std::int64_t before = ranks.traffic().reductions;
    EXPECT_EQ(shared_solve(matrix, integers(256), options).report.iterations, limit);
    return ranks.traffic().reductions - before;
  };
  // The first setup may learn things about the matrix that later ones reuse.
  reductions_up_to(1);
  return reductions_up_to(to) - reductions_up_to(from);
}

class SharedSolves : public testing::TestWithParam<Recipe> {
 protected:
  Options options = GetParam().options;
};
INSTANTIATE_TEST_SUITE_P(Each, SharedSolves, testing::ValuesIn(with_both_cg_forms(combinations())),
                         testing::PrintToStringParamName());

TEST_P(SharedSolves, ConvergeWithOneVerdictOnAllRanks) {
  for_each_sharing([&](const Sharing& sharing) { expect_solved_alike_on_all_ranks<double>(sharing, options); });
#if KOLA_WITH_COMPLEX
  expect_solved_alike_on_all_ranks<Complex>(uneven_sharing(), options);
#endif
}

TEST_P(SharedSolves, RepeatToTheBitWithoutAllocating) {
  options.control.history = true;
  const auto matrix = shared_matrix(uneven_sharing(), definite(nine_point_laplacian(6)));
  const auto b = shared_vector(matrix.range(), integers(36));
  Vector<double> x(matrix.domain());
  Solver<double> solver(matrix, options);
  const Report first = solver.solve(x, b);
  const Numbers first_x = gathered(x);
  const std::size_t bytes = matrix.context().allocated_bytes();

  x = 0;
  const Report second = solver.solve(x, b);
  EXPECT_EQ(matrix.context().allocated_bytes(), bytes);
  EXPECT_TRUE(is_near(gathered(x), first_x, GetParam().repeatability()));
  if (GetParam().repeatability() > 0) return;
  EXPECT_EQ(verdict_of(second), verdict_of(first));
  EXPECT_EQ(verdict_of(shared_solve(matrix, integers(36), options).report), verdict_of(first));
}

class SharedMethods : public SharedSolves {};
INSTANTIATE_TEST_SUITE_P(Each, SharedMethods, testing::ValuesIn(with_both_cg_forms(methods())),
                         testing::PrintToStringParamName());

TEST_P(SharedMethods, SeePastPenaltyRowsThatLieOnOneRank) {
  HostMatrix A = laplacian(6);
  for (int row = 33; row < 36; ++row) A.entries.push_back({row, row, 1e30});
  const Numbers exact = integers(A.m);
  options.preconditioner = PreconditionerKind::jacobi;
  for_each_sharing([&](const Sharing& sharing) {
    const auto [report, x] = shared_solve(shared_matrix(sharing, A), multiply(A, exact), options);
    EXPECT_TRUE(report.converged()) << report;
    EXPECT_TRUE(is_near(x, exact, 2e-7));  // the interior's condition number is below 20
    EXPECT_EQ(verdict_of(report), of_first_rank(verdict_of(report)));
  });
}

TEST_P(SharedMethods, SolveForALoadOnOneRankAndForNone) {
  const HostMatrix A = definite(laplacian(5));
  for_each_sharing([&](const Sharing& sharing) {
    const auto matrix = shared_matrix(sharing, A);
    Numbers b(A.m);
    EXPECT_EQ(shared_solve(matrix, b, options).x, b);
    b.back() = 1;
    const auto [report, x] = shared_solve(matrix, b, options);
    EXPECT_TRUE(has_solved(report, A, x, b));
  });
}

TEST_P(SharedMethods, EndOnAllRanksWhenAnOperatorGivesNaNOnOne) {
  const auto matrix = shared_matrix(even_sharing(), laplacian(6));
  int calls = 0;
  const LinearOperator<double> failing(matrix.range(), [&](Vector<double>& dst, const Vector<double>& src) {
    dst.equ(++calls > 3 && own_rank() == rank_count() - 1 ? not_a_number : 1, src);
  });
  KrylovSolver<double> method = make_method(options);
  if (options.solver == SolverKind::cg) method = SolverCG<double>(options.control, options.cg);
  Vector<double> x(matrix.domain());
  const Report report = method.solve(matrix, x, shared_vector(matrix.range(), integers(36)), failing);
  EXPECT_STREQ(to_string(report.status), "not_finite");
  EXPECT_TRUE(is_truthful(report, laplacian(6), gathered(x), integers(36)));
  EXPECT_EQ(verdict_of(report), of_first_rank(verdict_of(report)));
}

TEST(SharedCG, TakesTheSerialIterationsWithJacobi) {
  const HostMatrix A = laplacian(20);
  const Numbers b = integers(A.m);
  Options options = Options().set("solver", "cg").set("preconditioner", "jacobi");
  const int serial = solve_by_hand(options, A, b).report.iterations;
  for_each_sharing([&](const Sharing& sharing) {
    for (const bool single_reduction : {false, true}) {
      options.cg.single_reduction = single_reduction;
      const auto [report, x] = shared_solve(shared_matrix(sharing, A), b, options);
      EXPECT_TRUE(has_solved(report, A, x, b));
      EXPECT_NEAR(report.iterations, serial, 0.02 * serial);
    }
  });
}

TEST(SharedCG, ReducesOnceAnIterationUnlessToldOtherwise) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank reduces nothing";
  for (const char* preconditioner : {"none", "jacobi", "ic"}) {
    Options options = Options().set("solver", "cg").set("preconditioner", preconditioner);
    EXPECT_EQ(reductions_between(3, 13, options), 10) << preconditioner;
    options.cg.single_reduction = false;
    EXPECT_EQ(reductions_between(3, 13, options), 30) << preconditioner;
  }
}

TEST(SharedGMRES, ReducesAsOftenLateInACycleAsEarly) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank reduces nothing";
  for (const char* solver : {"gmres", "fgmres"}) {
    const Options options = Options().set("solver", solver).set("preconditioner", "jacobi");
    const std::int64_t early = reductions_between(2, 6, options);
    EXPECT_GE(early, 4) << solver;
    EXPECT_EQ(reductions_between(24, 28, options), early) << solver;
  }
}

TEST(SharedSolvers, ChooseOneMethodForAllRanksFromWhatOneRankHolds) {
  const HostMatrix symmetric = definite(laplacian(6));
  HostMatrix unsymmetric = symmetric;
  unsymmetric.entries.push_back({35, 34, 0.5});
  HostMatrix saddle = disconnected(symmetric, {1, 1, {}});
  saddle.entries.insert(saddle.entries.end(), {{36, 0, 1}, {0, 36, 1}});
  for_each_sharing([&](const Sharing& sharing) {
    const auto method_for = [&](const HostMatrix& A) {
      const auto [report, x] = shared_solve(shared_matrix(sharing, A), integers(A.m));
      EXPECT_TRUE(has_solved(report, A, x, integers(A.m)));
      EXPECT_EQ(verdict_of(report), of_first_rank(verdict_of(report)));
      return report.solver;
    };
    EXPECT_EQ(method_for(symmetric), "cg");
    EXPECT_EQ(method_for(scaled(symmetric, -1)), "cg");
    EXPECT_NE(method_for(unsymmetric), "cg");
    EXPECT_NE(method_for(saddle), "cg");
  });
}

TEST(SharedSolvers, SolveWithFewerRowsThanRanks) {
  for (const int size : {0, 1, 2}) {
    const HostMatrix A = tridiagonal(size, -1, 2, -1);
    const auto [report, x] = shared_solve(shared_matrix(even_sharing(), A), integers(size));
    EXPECT_TRUE(has_solved(report, A, x, integers(size)));
  }
}

}  // namespace
}  // namespace kola::test
