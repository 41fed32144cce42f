#include "sparse/block_matrix.hpp"

#include <kola/base/error.hpp>
#include <limits>

#include "base/instantiate.hpp"

namespace kola::detail {

template <class Value>
void BlockMatrix<Value>::take_counts() {
  const auto nodes = static_cast<Index>(offsets.size() - 1);
  Offset* counts = offsets.data();
  const auto add = KOLA_LAMBDA(Offset node, Sums<std::int64_t> & sum) { sum[0] += counts[node]; };
  const std::int64_t total = reduce_to_host<Sums<std::int64_t>>(context(), "kola::AMG::count_entries", nodes, add)[0];
  if (total > std::numeric_limits<Offset>::max())
    throw SetupError("a matrix of the multigrid hierarchy would have ", total,
                     " entries on one rank. Use more ranks, or build with KOLA_WIDE_OFFSETS.");
  exclusive_scan(context(), counts, nodes);
  graph = {nodes, static_cast<Offset>(total), counts, nullptr};
}

template <class Value>
void BlockMatrix<Value>::allocate_entries() {
  if (graph.columns == nullptr) {
    columns = Array<Index>(context(), graph.entries);
    graph.columns = columns.data();
  }
  if (values.empty()) values = Array<Value>(context(), static_cast<std::size_t>(graph.entries) * height * width);
}

#define KOLA_MAKE(Value) template struct BlockMatrix<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
