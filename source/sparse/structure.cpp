#include "sparse/structure.hpp"

#include <numeric>

#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

struct CommonDivisor {
  int value = 0;
  void join(const CommonDivisor& other) { value = std::gcd(value, other.value); }
};

}  // namespace

GlobalIndex count_entries(const BlockPattern& pattern) {
  return join_across(pattern.ranks(), Sums<GlobalIndex>{{pattern.graph.entries}})[0];
}

int common_block_size(const BlockPattern& pattern) {
  const CommonDivisor size{made_collectively(pattern.ranks(), [&] {
    return pattern.graph.entries > 0 ? pattern.nodes().block_size
                                     : std::gcd(pattern.graph.rows, pattern.owned_columns());
  })};
  const int common = join_across(pattern.ranks(), size).value;
  return count_entries(pattern) > 0 ? common : 1;
}

Triangle occupied_triangle(const BlockPattern& pattern) {
  constexpr unsigned below = 1;
  constexpr unsigned above = 2;
  const Graph graph = pattern.graph;
  const Index owned = pattern.owned_columns();
  const auto look = KOLA_LAMBDA(Index row, Flags & found) {
    const Offset end = graph.first_from(row, owned);
    if (end == graph.begin(row)) return;
    if (graph.columns[graph.begin(row)] < row) found.bits |= below;
    if (graph.columns[end - 1] > row) found.bits |= above;
  };
  Flags sides = reduce_to_host<Flags>(pattern.context(), "kola::Pattern::find_triangle", graph.rows, look);
  for (const GlobalIndex ghost : pattern.ghosts) sides.bits |= ghost < pattern.range.first_owned() ? below : above;
  sides = join_across(pattern.ranks(), sides);
  if (sides.bits == below) return Triangle::lower;
  return sides.bits == above ? Triangle::upper : Triangle::general;
}

}  // namespace kola::detail
