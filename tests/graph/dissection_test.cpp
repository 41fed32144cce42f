#include <set>

#include "graph/dissection/nested_dissection.hpp"
#include "operator/matrix.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

struct HostDissection {
  std::vector<Index> rows;
  std::vector<Index> block_sizes;
  detail::FactorSize estimate;
};

HostDissection dissection_of(const HostMatrix& A, const std::vector<double>& coordinates = {}) {
  auto matrix = device_matrix(A);
  if (!coordinates.empty()) matrix.set_coordinates(coordinates, 2);
  const detail::Dissection& order = matrix.storage()->dissection();
  return {detail::download(matrix.context(), order.rows.data(), order.rows.size()), order.block_sizes, order.cholesky};
}

/// By symbolic elimination.
detail::FactorSize cholesky_of(const HostMatrix& A, const std::vector<Index>& rows) {
  const std::vector<Index> places = detail::inverse_of(rows);
  std::vector<std::set<Index>> below(A.m);
  for (const Entry& entry : A.entries) {
    const auto [first, second] = std::minmax(places[entry.row], places[entry.column]);
    if (first != second) below[first].insert(second);
  }
  detail::FactorSize size;
  for (std::set<Index>& column : below) {
    size.entries += 1 + static_cast<double>(column.size());
    size.operations += std::pow(column.size(), 2);
    if (column.empty()) continue;
    const Index parent = column.extract(column.begin()).value();
    below[parent].merge(column);
    column.clear();
  }
  return size;
}

/// The tree's blocks are numbered here as in a heap, from 1 at the root.
testing::AssertionResult is_separator_tree(const HostMatrix& A, const HostDissection& order) {
  std::vector<Index> sorted = order.rows;
  std::sort(sorted.begin(), sorted.end());
  if (sorted != detail::identity_permutation(A.m)) return testing::AssertionFailure() << "no permutation";
  std::vector<std::size_t> blocks;
  std::vector<Index> sizes(order.block_sizes.size() + 1);
  auto size = order.block_sizes.begin();
  for (std::size_t width = sizes.size() / 2; width > 0; width /= 2)
    for (std::size_t block = width; block < 2 * width; ++block)
      blocks.insert(blocks.end(), sizes[block] = *size++, block);
  if (blocks.size() != order.rows.size()) return testing::AssertionFailure() << blocks.size() << " rows in the blocks";
  for (std::size_t block = 2; block < sizes.size(); ++block)
    if (sizes[block] > 0 && sizes[block / 2] == 0) return testing::AssertionFailure() << "empty parent of " << block;
  const std::vector<Index> places = detail::inverse_of(order.rows);
  for (const Entry& entry : A.entries) {
    std::size_t low = std::max(blocks[places[entry.row]], blocks[places[entry.column]]);
    const std::size_t high = std::min(blocks[places[entry.row]], blocks[places[entry.column]]);
    while (low > high) low /= 2;
    if (low != high) return testing::AssertionFailure() << "rows " << entry.row << " and " << entry.column;
  }
  return testing::AssertionSuccess();
}

TEST(Dissections, AreSeparatorTreesOfAnyPattern) {
  const HostMatrix mesh = nine_point_laplacian(30);
  const HostMatrix stars = pattern(900, 900, [](int row) { return std::vector{row, row - row % 150}; });
  for (const HostMatrix& A :
       {diagonal_matrix({1}), diagonal_matrix(Numbers(500, 1)), HostMatrix{200, 200, {}}, tridiagonal(3000, -1, 2, -1),
        mesh, triangle_of(mesh, Triangle::upper), in_blocks(laplacian(15), 3), in_blocks(laplacian(2), 40),
        disconnected(mesh, laplacian(3)), with_dense_line(mesh, 7), stars, scattered(700, 700, 4),
        scattered(150, 150, 140)})
    EXPECT_TRUE(is_separator_tree(A, dissection_of(A))) << A.m << " rows, " << A.entries.size() << " entries";
}

TEST(Dissections, Repeat) {
  const HostMatrix A = from_gallery("tets:12").A;
  EXPECT_EQ(dissection_of(A).rows, dissection_of(A).rows);
}

TEST(Dissections, TakeAHubLastAndKeepNodesTogether) {
  EXPECT_EQ(dissection_of(with_dense_line(laplacian(40), 7)).rows.back(), 7);
  const std::vector<Index> rows = dissection_of(in_blocks(laplacian(20), 3)).rows;
  for (std::size_t place = 0; place < rows.size(); ++place) ASSERT_EQ(rows[place] / 3, rows[place - place % 3] / 3);
}

TEST(Dissections, CutADumbbellAtItsWaist) {
  HostMatrix A = disconnected(nine_point_laplacian(30), nine_point_laplacian(30));
  for (const int row : {400, 401}) A.entries.push_back({row, row + 900, 1});
  EXPECT_EQ(dissection_of(A).block_sizes.back(), 2);
}

// George, SINUM 10, 1973: 829/84 k³ multiplications and 31/4 k² log₂ k entries bound those of his dissection.
TEST(Dissections, MatchGeorgesOnASquareGivenItsCoordinates) {
  constexpr int side = 63;
  const HostMatrix A = nine_point_laplacian(side);
  std::vector<double> coordinates;
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column) coordinates.insert(coordinates.end(), {1.0 * row, 1.0 * column});
  const HostDissection order = dissection_of(A, coordinates);
  ASSERT_TRUE(is_separator_tree(A, order));
  EXPECT_EQ(order.block_sizes.back(), side);
  const double known = 2 * 829.0 / 84 * std::pow(side, 3);
  EXPECT_LT(cholesky_of(A, order.rows).operations, known);
  EXPECT_LT(cholesky_of(A, dissection_of(A).rows).operations, 1.3 * known);
}

TEST(Dissections, EstimateTheirFactors) {
  const HostMatrix A = from_gallery("tets:14").A;
  const HostDissection order = dissection_of(A);
  const detail::FactorSize counted = cholesky_of(A, order.rows);
  EXPECT_NEAR(order.estimate.entries / counted.entries, 1, 0.25);
  EXPECT_NEAR(order.estimate.operations / counted.operations, 1, 0.25);
}

}  // namespace
}  // namespace kola::test
