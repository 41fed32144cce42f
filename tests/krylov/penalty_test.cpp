// Penalty rows must not let a wrong interior pass, nor a right one fail.
#include "support/on_device.hpp"

namespace kola::test {
namespace {

class Penalties : public testing::TestWithParam<Recipe> {
 protected:
  /// Solves from a guess of ones.
  void expect_finds(const HostMatrix& A, const Numbers& load, const Numbers& field) const {
    auto x = device_vector(Numbers(A.m, 1));
    const Report report = solve(device_matrix(A), x, device_vector(load), GetParam().options);
    EXPECT_TRUE(report.converged()) << report;
    EXPECT_TRUE(is_near(numbers(x), field, 1e-6));  // no interior here has a condition number over 100
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Penalties, testing::ValuesIn(combinations()), testing::PrintToStringParamName());

TEST_P(Penalties, OnSingleUnknownsDoNotHideTheInterior) {
  const int side = 12;
  // The stencil annihilates a linear function, so curvature is all the load that the interior has.
  for (const double curvature : {0.0, 1e-14, 1.0}) {
    HostMatrix A = laplacian(side);
    Numbers field(A.m);
    for (int row = 0; row < A.m; ++row) {
      const int i = row % side;
      const int j = row / side;
      field[row] = 1 + i + 2 * j + curvature * i * i;
      if (i % (side - 1) == 0 || j % (side - 1) == 0) A.entries.push_back({row, row, 1e30});
    }
    SCOPED_TRACE(curvature);
    expect_finds(A, multiply(A, field), field);
  }
}

TEST_P(Penalties, OnABoundaryIntegralDoNotHideTheInterior) {
  for (const auto& [penalty, nodes] : {std::pair(1e30, 12), std::pair(1e10, 12), std::pair(1e30, 100)}) {
    HostMatrix A = laplacian(12);
    for (int node = 0; node + 1 < nodes; ++node)  // the mass matrix of each edge
      for (const int i : {node, node + 1})
        for (const int j : {node, node + 1}) A.entries.push_back({i, j, (i == j ? 2 : 1) * penalty});
    const Numbers field = integers(A.m);
    SCOPED_TRACE(testing::Message() << penalty << " on " << nodes << " nodes");
    expect_finds(A, multiply(A, field), field);
  }
}

TEST_P(Penalties, ApartFromAnUnloadedInteriorLeaveItZero) {
  const HostMatrix A = disconnected(diagonal_matrix({1e30}), laplacian(5));
  Numbers field(A.m);
  field[0] = 2;
  expect_finds(A, multiply(A, field), field);
}

}  // namespace
}  // namespace kola::test
