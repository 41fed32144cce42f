// One cycle as a linear operator, for every variant and scalar.
#include "support/dense_oracles.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class Cycles : public testing::Test {
 protected:
  static constexpr Field field = field_of<Scalar>;

  /// Calls check(options, the rounding unit of the stored numbers).
  template <class Check>
  static void for_each_variant(const Check& check) {
    for (Recipe recipe : multigrids()) {
      SCOPED_TRACE(recipe);
      check(recipe.options, epsilon_of<Scalar>);
      if (std::is_same_v<Scalar, float>) continue;
      SCOPED_TRACE("in single precision");
      check(recipe.options.set("amg.precision", "float"), epsilon_of<float>);
    }
  }

  /// A Laplacian. If Scalar is complex, it is that of a charge in a weak magnetic field.
  static HostMatrix hermitian_laplacian(int side) {
    HostMatrix A = laplacian(side);
    for (Entry& entry : A.entries) {
      const int height = entry.row / side;
      if (is_complex<Scalar> && entry.column / side == height)
        entry.value *= std::polar(1.0, 0.01 * height * (entry.column - entry.row));
    }
    return A;
  }
};
TYPED_TEST_SUITE(Cycles, Scalars);

TYPED_TEST(Cycles, MakeCGConvergeOnAHermitianMatrix) {
  const Model model = model_of(this->hermitian_laplacian(20), this->field);
  const auto matrix = model_matrix<TypeParam>(model);
  this->for_each_variant([&](Options options, double) {
    EXPECT_LE(iterations_with(matrix, model, options.set("solver", "cg")), limit_for({10, 11}));
  });
}

TYPED_TEST(Cycles, MakeGMRESConvergeOnOtherMatrices) {
  HostMatrix damped = laplacian(16);  // complex symmetric, if Scalar is complex
  for (int row = 0; row < damped.m; ++row) damped.entries.push_back({row, row, number(scalar<TypeParam>({0, 0.125}))});
  for (const Model& model : {model_of(convection(16), this->field), model_of(damped, this->field)}) {
    const auto matrix = model_matrix<TypeParam>(model);
    this->for_each_variant([&](Options options, double) {
      EXPECT_LE(iterations_with(matrix, model, options.set("solver", "gmres")), limit_for({14, 14}));
    });
  }
}

TYPED_TEST(Cycles, AreHermitianAndDefiniteIfTheMatrixIs) {
  for (const HostMatrix& A : {this->hermitian_laplacian(8), definite(in_blocks(laplacian(4), 2), this->field)}) {
    const auto matrix = device_matrix<TypeParam>(A);
    this->for_each_variant([&](const Options& options, double epsilon) {
      const PreconditionAMG<TypeParam> amg(matrix, options.amg);
      EXPECT_GT(amg.summary().levels.size(), 1U);
      EXPECT_TRUE(
          is_hermitian_definite(matrix_of(A.m, [&](const Numbers& r) { return vmult(amg, r); }), 100 * epsilon));
    });
  }
}

TEST(GaussSeidelCycles, StaySymmetricWhereThreadsShareTheRows) {
  const Options options = multigrid_with("cg").set("amg.smoother", "gauss_seidel").set("amg.precision", "double");
  for (const HostMatrix& A : {laplacian(100), definite(in_blocks(laplacian(70), 2))}) {
    const PreconditionAMG<double> amg(device_matrix(A), options.amg);
    const Numbers u = integers(A.m, Field::real, 1);
    const Numbers v = integers(A.m, Field::real, 2);
    const Numbers image = vmult(amg, u);
    EXPECT_NEAR(dot(v, image).real(), dot(u, vmult(amg, v)).real(), 1e-12 * norm(v) * norm(image));
    EXPECT_LE(iterations_for(model_of(A), options), limit_for({9, 12}));
  }
}

TYPED_TEST(Cycles, AreExactOnAMatrixWithinTheCoarseSize) {
  const HostMatrix A = dominant(scattered(60, 60, 4), this->field);
  const Numbers x = integers(A.m, this->field);
  const PreconditionAMG<TypeParam> amg(device_matrix<TypeParam>(A));
  EXPECT_TRUE(is_near(vmult(amg, multiply(A, x)), x, 100 * epsilon_of<TypeParam>));
}

TYPED_TEST(Cycles, TakeVectorsOfAnyMagnitude) {
  const auto matrix = device_matrix<TypeParam>(this->hermitian_laplacian(9));
  const Numbers r = integers(81, this->field);
  const double large = std::is_same_v<TypeParam, float> ? 0x1p110 : 0x1p900;
  for (const char* precision : {"double", "float"}) {
    const PreconditionAMG<TypeParam> amg(matrix, deep_multigrid().set("amg.precision", precision).amg);
    for (const double factor : {large, 1 / large, 0.0})
      EXPECT_EQ(vmult(amg, scaled(r, factor)), scaled(vmult(amg, r), factor)) << factor << " in " << precision;
  }
}

TYPED_TEST(Cycles, RepeatToTheBit) {
  const HostMatrix A = definite(from_gallery("tets:6").A, this->field);
  const auto matrix = device_matrix<TypeParam>(A);
  const auto elsewhere = device_matrix<TypeParam>(A, Context::on_new_stream());
  const Numbers r = integers(A.m, this->field);
  this->for_each_variant([&](const Options& options, double) {
    const PreconditionAMG<TypeParam> amg(matrix, options.amg);
    const Numbers first = vmult(amg, r);
    vmult(amg, Numbers(A.m, not_a_number));  // must leave no trace
    EXPECT_EQ(vmult(amg, r), first);
    EXPECT_EQ(vmult(PreconditionAMG<TypeParam>(elsewhere, options.amg), r), first);
  });
}

TYPED_TEST(Cycles, HaveATransposeOnlyForARealSymmetricMatrix) {
  const Numbers x = integers(64, this->field);
  const Numbers y = integers(64, this->field, 2);
  const auto refuses = [&](const PreconditionAMG<TypeParam>& amg) {
    return throws<UsageError>("real symmetric", [&] { return Tvmult(amg, x); });
  };
  EXPECT_TRUE(refuses(PreconditionAMG<TypeParam>(device_matrix<TypeParam>(convection(8)), deep_multigrid().amg)));

  const PreconditionAMG<TypeParam> amg(device_matrix<TypeParam>(this->hermitian_laplacian(8)), deep_multigrid().amg);
  if (is_complex<TypeParam>) {
    EXPECT_TRUE(refuses(amg));
  } else {
    const Numbers image = vmult(amg, x);
    EXPECT_LE(std::abs(dot(image, y) - dot(x, Tvmult(amg, y))), 100 * epsilon_of<TypeParam> * norm(image) * norm(y));
  }
}

TYPED_TEST(Cycles, OfEachSmootherSuitASolid) {
  const Model solid = clamped(free_truss(5, 3));
  const auto matrix = model_matrix<TypeParam>(solid);
  this->for_each_variant([&](Options options, double) {
    if (options.amg.coarsening == Coarsening::classical) return;
    EXPECT_LE(iterations_with(matrix, solid, options.set("solver", "cg")), limit_for({9, 10}));
  });
}

TEST(StrongerCycles, TakeFewerIterations) {
  const Model model = model_of(laplacian(32));
  const auto matrix = model_matrix(model);
  for (const Recipe& recipe : multigrids()) {
    if (recipe.options.amg.cycle == CycleKind::w) continue;
    const auto with = [&](const char* sweeps, const char* cycle) {
      return iterations_with(matrix, model, Options(recipe.options).set("amg.sweeps", sweeps).set("amg.cycle", cycle));
    };
    const int plain = with("1", "v");
    EXPECT_LT(with("4", "v"), plain) << recipe;
    EXPECT_LE(with("1", "w"), plain) << recipe;
  }
}

}  // namespace
}  // namespace kola::test
