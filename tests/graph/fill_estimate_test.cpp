#include "graph/fill_estimate.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kola::test {
namespace {

using detail::estimate_cholesky;
using detail::HostGraph;

/// Bilinear elements on a grid of nodes. With a hub, one more node joins all others.
HostGraph mesh(int length, int width, bool has_hub = false) {
  HostGraph graph{{0}, {}};
  const int nodes = length * width;
  for (int node = 0; node < nodes; ++node) {
    for (int i = std::max(node / width - 1, 0); i <= std::min(node / width + 1, length - 1); ++i)
      for (int j = std::max(node % width - 1, 0); j <= std::min(node % width + 1, width - 1); ++j)
        graph.columns.push_back(i * width + j);
    if (has_hub) graph.columns.push_back(nodes);
    graph.offsets.push_back(static_cast<Offset>(graph.columns.size()));
  }
  if (!has_hub) return graph;
  for (int node = 0; node <= nodes; ++node) graph.columns.push_back(node);
  graph.offsets.push_back(static_cast<Offset>(graph.columns.size()));
  return graph;
}

// George, SINUM 10, 1973: 829/84 k³ multiplications.
TEST(FillEstimates, AreWithinTwiceTheKnownWorkOnASquare) {
  for (const int side : {100, 400}) {
    const double known = 2 * 829.0 / 84 * std::pow(side, 3);
    EXPECT_LT(std::abs(std::log2(estimate_cholesky(mesh(side, side), 1).operations / known)), 1) << side;
  }
}

TEST(FillEstimates, GrowInProportionToTheLengthOfAStrip) {
  EXPECT_NEAR(estimate_cholesky(mesh(8000, 10), 1).operations / estimate_cholesky(mesh(1000, 10), 1).operations, 8, 2);
}

TEST(FillEstimates, CountEachUnknownOfANode) {
  const HostGraph graph = mesh(30, 30);
  EXPECT_NEAR(estimate_cholesky(graph, 3).entries / estimate_cholesky(graph, 1).entries, 9, 1e-9);
  EXPECT_NEAR(estimate_cholesky(graph, 3).operations / estimate_cholesky(graph, 1).operations, 27, 1e-9);
}

TEST(FillEstimates, TakeAHubLast) {
  EXPECT_LT(estimate_cholesky(mesh(100, 100, true), 1).operations,
            1.1 * estimate_cholesky(mesh(100, 100), 1).operations);
}

TEST(FillEstimates, FindNoFillWithoutEdges) {
  EXPECT_EQ(estimate_cholesky({{0}, {}}, 1).entries, 0);
  EXPECT_LE(estimate_cholesky({std::vector<Offset>(1001), {}}, 1).entries, 1000);
}

}  // namespace
}  // namespace kola::test
