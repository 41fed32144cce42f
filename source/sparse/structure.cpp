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

GlobalIndex count_entries(const Partition& range, const RankPattern& pattern) {
  const GlobalIndex outside = pattern.coupling ? pattern.coupling->block->graph().entries : 0;
  return join_across(range.communicator(), Sums<GlobalIndex>{{pattern.local->graph().entries + outside}})[0];
}

int common_block_size(const Partition& range, const RankPattern& pattern) {
  CommonDivisor size{std::gcd(pattern.local->rows(), pattern.local->columns())};
  if (pattern.local->graph().entries > 0) size.join({pattern.local->block_size()});
  if (pattern.coupling && !pattern.coupling->rows.empty()) size.join({pattern.coupling->block->block_size()});
  const int common = join_across(range.communicator(), size).value;
  return count_entries(range, pattern) > 0 ? common : 1;
}

Triangle occupied_triangle(const Partition& range, const RankPattern& pattern) {
  constexpr unsigned below = 1;
  constexpr unsigned above = 2;
  const Graph graph = pattern.local->graph();
  const auto look = KOLA_LAMBDA(Offset row, Flags & found) {
    if (graph.length(row) == 0) return;
    if (graph.columns[graph.begin(row)] < row) found.bits |= below;
    if (graph.columns[graph.end(row) - 1] > row) found.bits |= above;
  };
  Flags sides = reduce_to_host<Flags>(range.context(), "kola::Pattern::find_triangle", graph.rows, look);
  if (pattern.coupling)
    for (const GlobalIndex ghost : pattern.coupling->domain.ghost_indices())
      sides.bits |= ghost < range.first_owned() ? below : above;
  sides = join_across(range.communicator(), sides);
  if (sides.bits == below) return Triangle::lower;
  return sides.bits == above ? Triangle::upper : Triangle::general;
}

}  // namespace kola::detail
