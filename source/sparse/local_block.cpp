#include "sparse/local_block.hpp"

#include "base/instantiate.hpp"

namespace kola::detail {

template <class Value>
void cut_block(BlockMatrix<Value>& block, const BlockRows<Value>& whole, const BlockBounds& bounds) {
  if (!block.is_counted()) {
    block.height = whole.height;
    block.width = whole.width;
    Offset* counts = block.start_counting(bounds.rows);
    for_each(
        block.context(), "kola::Pattern::measure_block", bounds.rows, KOLA_LAMBDA(Index i) {
          const Index node = bounds.picks != nullptr ? static_cast<Index>(bounds.picks[i]) : i;
          counts[i] = whole.first_from(node, bounds.end_column) - whole.first_from(node, bounds.first_column);
        });
    block.take_counts();
  }
  block.allocate_entries();

  const BlockRows<Value> part = block.rows();
  Index* columns = block.columns.data();
  for_each_team(
      block.context(), "kola::Pattern::cut_block", part.rows, lanes_for(block.mean_length() * part.width / 2),
      KOLA_LAMBDA(const Team& team, Index i) {
        const Index node = bounds.picks != nullptr ? static_cast<Index>(bounds.picks[i]) : i;
        const Offset first = bounds.first_column > 0 ? whole.first_from(node, bounds.first_column) : whole.begin(node);
        for (Offset k = team.lane; k < part.length(i); k += team.size)
          columns[part.begin(i) + k] = whole.columns[first + k] - bounds.first_column;
        for (int a = 0; a < part.height; ++a)
          for (Offset k = team.lane; k < part.length(i) * part.width; k += team.size)
            part.row(i, a)[k] = whole.row(node, a)[(first - whole.begin(node)) * part.width + k];
      });
}

#define KOLA_MAKE(Value) template void cut_block(BlockMatrix<Value>&, const BlockRows<Value>&, const BlockBounds&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
