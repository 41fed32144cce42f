// Runs the preconditioner that doc/architecture.md adds.
#include "precondition/spai0/descriptor.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Numbers spai0_by_formula(const HostMatrix& A, Numbers r) {
  const Compressed rows = compress(A);
  for (int i = 0; i < A.m; ++i) {
    double squares = 0;
    for (int k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k) {
      squares += std::norm(rows.values[k]);
      if (rows.columns[k] == i) r[i] *= std::conj(rows.values[k]);
    }
    r[i] /= squares;
  }
  return r;
}

template <class Scalar>
class ArchitecturePage : public testing::Test {};
TYPED_TEST_SUITE(ArchitecturePage, Scalars);

TYPED_TEST(ArchitecturePage, ItsPreconditionerFollowsItsFormula) {
  const HostMatrix A = dominant(laplacian(6), field_of<TypeParam>);
  const Numbers r = integers(A.m, field_of<TypeParam>);
  const auto inverse = detail::Spai0Descriptor::make<TypeParam>(device_matrix<TypeParam>(A), {}, {});
  EXPECT_TRUE(is_near(vmult(inverse, r), spai0_by_formula(A, r), 10 * epsilon_of<TypeParam>));
}

TYPED_TEST(ArchitecturePage, ItsPreconditionerServesCG) {
  const HostMatrix A = definite(laplacian(6), field_of<TypeParam>);
  const Numbers b = integers(A.m, field_of<TypeParam>);
  const auto matrix = device_matrix<TypeParam>(A);
  Vector<TypeParam> x(A.m);
  const Report report = SolverCG<TypeParam>().solve(matrix, x, device_vector<TypeParam>(b),
                                                    detail::Spai0Descriptor::make<TypeParam>(matrix, {}, {}));
  EXPECT_TRUE(
      has_solved(report, A, numbers(x), b, std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8, epsilon_of<TypeParam>));
  EXPECT_EQ(report.preconditioner, detail::Spai0Descriptor::properties().key);
}

}  // namespace
}  // namespace kola::test
