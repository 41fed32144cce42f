// The one distributed matrix: a user's operator, a level of multigrid, or a block of a saddle point. Its blocks have
// any height and width, which are known only at run time.
//
// An operation that makes such a matrix takes it as its first argument. Given one that it has made before from the same
// patterns, it computes only the values.
#pragma once

#include "sparse/block_pattern.hpp"

namespace kola::detail {

/// Compressed rows of blocks, as kernels see them. Values lie in CSR's order: each scalar row is contiguous.
template <class Value>
struct BlockRows : Graph {
  int height = 1;
  int width = 1;
  Value* values = nullptr;

  /// Scalar row `a` of a node. Column b of its k-th block is at k × width + b.
  KOKKOS_INLINE_FUNCTION Value* row(Index node, int a) const {
    return values + (static_cast<std::size_t>(begin(node)) * height + a * length(node)) * width;
  }

  /// Calls visit(value, column). This and the next are for blocks of 1×1.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_entry(Index i, const Visit& visit) const {
    for (Offset k = begin(i); k < end(i); ++k) visit(values[k], columns[k]);
  }

  KOKKOS_INLINE_FUNCTION double largest_in_row(Index i) const {
    double largest = 0;
    for (Offset k = begin(i); k < end(i); ++k) largest = larger(largest, magnitude(values[k]));
    return largest;
  }
};

template <class Value>
struct BlockMatrix : BlockPattern {
  using BlockPattern::BlockPattern;

  BlockRows<Value> rows() const { return {graph, height, width, values.data()}; }

  /// Makes room for the columns and values of counted rows, unless there is some.
  void allocate_entries() {
    if (graph.columns == nullptr) {
      columns = Array<Index>(context(), graph.entries);
      graph.columns = columns.data();
    }
    if (values.empty()) values = Array<Value>(context(), static_cast<std::size_t>(graph.entries) * height * width);
  }

  /// Keeps only the lengths of the rows.
  void release_entries() {
    columns = {};
    values = {};
    graph.columns = nullptr;
  }

  std::size_t bytes() const {
    return offsets.size() * sizeof(Offset) + columns.size() * sizeof(Index) + values.size() * sizeof(Value);
  }

  Array<Value> values;
};

/// Calls `work` with a flag as a compile-time constant.
template <class Work>
void with_flag(bool flag, const Work& work) {
  flag ? work(std::true_type()) : work(std::false_type());
}

}  // namespace kola::detail
