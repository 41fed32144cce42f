#include "graph/permutations.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace kola::detail {
namespace {

using Dense = std::vector<std::vector<double>>;

HostRows<double> sparse_rows(const Dense& dense) {
  HostRows<double> rows{{{0}, {}}, {}};
  for (const std::vector<double>& row : dense) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column] < 0) continue;
      rows.columns.push_back(static_cast<Index>(column));
      rows.values.push_back(row[column]);
    }
    rows.offsets.push_back(static_cast<Offset>(rows.columns.size()));
  }
  return rows;
}

/// How many entries an order of the rows puts on the diagonal, and the logarithm of their product.
std::pair<int, double> merit(const Dense& dense, const std::vector<Index>& rows) {
  std::pair<int, double> total;
  for (std::size_t column = 0; column < rows.size(); ++column)
    if (const double size = dense[rows[column]][column]; size > 0)
      total = {total.first + 1, total.second + std::log2(size)};
  return total;
}

TEST(Matchings, AreAsGoodAsTheBestOfAllPermutations) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto size = static_cast<Index>(1 + random() % 7);
    Dense dense(size, std::vector<double>(size));
    for (std::vector<double>& row : dense)
      for (double& entry : row)
        entry = random() % 2 == 0 ? -1 : random() % 8 == 0 ? 0 : std::ldexp(1.0, static_cast<int>(random() % 41) - 20);
    std::vector<Index> order = identity_permutation(size);
    const std::vector<Index> matched = match_rows(sparse_rows(dense));
    ASSERT_TRUE(std::is_permutation(matched.begin(), matched.end(), order.begin(), order.end()));
    std::pair<int, double> best = merit(dense, order);
    while (std::next_permutation(order.begin(), order.end())) best = std::max(best, merit(dense, order));
    EXPECT_EQ(merit(dense, matched).first, best.first) << trial;
    EXPECT_TRUE(best.first < size || merit(dense, matched).second == best.second) << trial;
  }
}

TEST(CuthillMcKee, RestoresTheBandOfShuffledStrips) {
  constexpr int width = 4, length = 30, size = 2 * width * length;
  std::vector<Index> names = identity_permutation(size);
  std::shuffle(names.begin(), names.end(), std::mt19937(1));
  Dense dense(size, std::vector<double>(size, -1));
  const auto join = [&](int a, int b) { dense[names[a]][names[b]] = dense[names[b]][names[a]] = 1; };
  for (int node = 0; node < size; ++node) {
    if (node % width > 0) join(node, node - 1);
    if (node / width % length > 0) join(node, node - width);
  }
  const HostRows<double> graph = sparse_rows(dense);
  const std::vector<Index> order = reverse_cuthill_mckee(graph);
  ASSERT_TRUE(std::is_permutation(order.begin(), order.end(), names.begin(), names.end()));
  const std::vector<Index> places = inverse_of(order);
  for (Index node = 0; node < size; ++node)
    for (Offset k = graph.offsets[node]; k < graph.offsets[node + 1]; ++k)
      EXPECT_LE(std::abs(places[node] - places[graph.columns[k]]), width + 1);
}

}  // namespace
}  // namespace kola::detail
