#include "multigrid/coarsening/aggregates.hpp"

#include "support/on_device.hpp"

namespace kola::test {
namespace {

TEST(Aggregation, DoesNotTieStiffPartsTogetherThroughASoftNode) {
  const Context context;
  // Node 0 depends on 1 and 3, but they depend only on their partners, 2 and 4.
  const detail::GraphArrays strong{detail::upload(context, std::vector<Offset>{0, 2, 3, 4, 5, 6}),
                                   detail::upload(context, std::vector<Index>{1, 3, 2, 1, 4, 3})};
  const detail::Aggregates aggregates = detail::aggregate(context, strong.graph(), /*must_be_mutual=*/true, 5);
  const std::vector<Index> of_nodes = detail::download(context, aggregates.of_nodes.data(), 5);
  EXPECT_NE(of_nodes[1], of_nodes[3]);
  EXPECT_EQ(of_nodes[1], of_nodes[2]);
  EXPECT_EQ(of_nodes[3], of_nodes[4]);
}

}  // namespace
}  // namespace kola::test
