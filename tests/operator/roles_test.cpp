#include "operator/approximate_inverse.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// The operator times a block of vectors, which lie a little further apart than their length.
std::vector<Numbers> times_block(detail::Operator<double>& A, const std::vector<Numbers>& vectors) {
  const std::size_t size = vectors[0].size();
  const std::size_t stride = size + 3;
  Numbers packed(stride * vectors.size());
  for (std::size_t j = 0; j < vectors.size(); ++j)
    for (std::size_t i = 0; i < size; ++i) packed[j * stride + i] = vectors[j][i];
  auto src = device_vector(packed);
  auto dst = device_vector(Numbers(packed.size(), not_a_number));
  const auto count = static_cast<int>(vectors.size());
  A.prepare();
  A.apply_to_block({dst.data(), stride, count}, {src.data(), stride, count});

  const Numbers all = numbers(dst);
  std::vector<Numbers> results(vectors.size());
  for (std::size_t j = 0; j < vectors.size(); ++j) results[j] = Numbers(&all[j * stride], &all[j * stride + size]);
  return results;
}

TEST(Roles, EachTakesABlockOfVectorsAsItTakesItsColumns) {
  const HostMatrix model = dominant(laplacian(5));
  const auto A = device_matrix(model);
  const LinearOperator<double> matrix_free(A.m(), [&A](auto& dst, const auto& src) { A.vmult(dst, src); });
  const PreconditionILU<double> ilu(A);
  const std::vector<Numbers> block = {integers(25, Field::real, 1), Numbers(25), integers(25, Field::real, 2)};

  const auto by_matrix = times_block(*detail::as_system<double>(A), block);
  const auto by_function = times_block(*detail::as_system(matrix_free), block);
  const auto by_users_inverse = times_block(*detail::as_preconditioner<double>(A), block);
  const auto by_ilu = times_block(*detail::as_preconditioner<double>(ilu), block);
  for (std::size_t j = 0; j < block.size(); ++j) {
    EXPECT_EQ(by_matrix[j], multiply(model, block[j]));
    EXPECT_EQ(by_function[j], multiply(model, block[j]));
    EXPECT_EQ(by_users_inverse[j], multiply(model, block[j]));
    EXPECT_EQ(by_ilu[j], vmult(ilu, block[j]));
  }
}

}  // namespace
}  // namespace kola::test
