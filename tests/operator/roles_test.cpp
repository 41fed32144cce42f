#include "operator/approximate_inverse.hpp"
#include "support/panels.hpp"

namespace kola::test {
namespace {

TEST(Roles, EachTakesABlockOfVectorsAsItTakesItsColumns) {
  const HostMatrix model = dominant(laplacian(5));
  const auto A = device_matrix(model);
  const LinearOperator<double> matrix_free(A.m(), [&A](auto& dst, const auto& src) { A.vmult(dst, src); });
  const PreconditionILU<double> ilu(A);
  const std::vector<Numbers> block = {integers(25, Field::real, 1), Numbers(25), integers(25, Field::real, 2)};

  const auto by_matrix = times_panel(*detail::as_system<double>(A), block);
  const auto by_function = times_panel(*detail::as_system(matrix_free), block);
  const auto by_users_inverse = times_panel(*detail::as_preconditioner<double>(A), block);
  const auto by_ilu = times_panel(*detail::as_preconditioner<double>(ilu), block);
  for (std::size_t j = 0; j < block.size(); ++j) {
    EXPECT_EQ(by_matrix[j], multiply(model, block[j]));
    EXPECT_EQ(by_function[j], multiply(model, block[j]));
    EXPECT_EQ(by_users_inverse[j], multiply(model, block[j]));
    EXPECT_TRUE(is_near(by_ilu[j], vmult(ilu, block[j]), 1e-14));
  }
}

}  // namespace
}  // namespace kola::test
