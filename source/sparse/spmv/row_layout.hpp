#pragma once

#include "sparse/csr_blocks.hpp"
#include "sparse/spmv/locality.hpp"

namespace kola::detail {

/// The product of compressed rows with `x`, one node a call: its B rows share each column and each read of `x`.
template <class Value, int B>
struct NodeRows {
  static constexpr int threads_per_node = 1;

  Graph nodes;
  const Value* values;
  const Value* x;

  /// Calls store(row, sum) for each row of the node.
  template <class Store>
  KOKKOS_INLINE_FUNCTION void operator()(Offset node, const Store& store) const {
    const Offset length = nodes.owned_length(node);
    const Offset stride = nodes.length(node);
    const Index* columns = nodes.columns + nodes.begin(node);
    const Value* rows = values + nodes.begin(node) * B * B;
    const auto term = [&](int a, std::ptrdiff_t k) {
      const Value* block_row = rows + (a * stride + k) * B;
      const Value* factors = x + std::ptrdiff_t{columns[k]} * B;
      Value sum = block_row[0] * factors[0];
      for (int b = 1; b < B; ++b) sum += block_row[b] * factors[b];
      return sum;
    };
    Value sums[B] = {};
    std::ptrdiff_t k = 0;
    read_ahead(columns);
    read_ahead(rows);
    for (; B == 1 && k + 4 <= length; k += 4) {
      KOLA_NO_VECTORS;
      read_ahead(columns + k + 4);
      read_ahead(rows + k + 4);
      sums[0] += (term(0, k) + term(0, k + 1)) + (term(0, k + 2) + term(0, k + 3));
    }
    for (; k < length; ++k) {
      KOLA_NO_VECTORS;
      if (B > 1) read_ahead(rows + stride * B * B + k * B * B);
      for (int a = 0; a < B; ++a) sums[a] += term(a, k);
    }
    for (int a = 0; a < B; ++a) store(node * B + a, sums[a]);
  }
};

/// A matrix of node blocks in the layout that suits a CPU: CSR's own values, with one column a block.
/// See layout.hpp for the members' contract.
template <class Value>
class RowLayout {
 public:
  RowLayout(const Context& context, const Graph& nodes, int /*node_size*/, const Index* renumber = nullptr,
            const Schedule* /*stages*/ = nullptr, NodeOrder /*order*/ = NodeOrder::near)
      : context_(context), nodes_(nodes) {
    if (renumber != nullptr) renumber_columns(renumber);
  }

  template <int B>
  void load_csr(const Value* values) {
    values_ = values;
  }

  template <int B, class Blocks>
  void load(const Blocks& blocks) {
    if (own_values_.empty()) own_values_ = Array<Value>(context_, static_cast<std::size_t>(nodes_.entries) * B * B);
    values_ = own_values_.data();
    const CsrBlocks<Value, B> own{nodes_, own_values_.data()};
    for_each_entry(
        context_, "kola::Rows::load", nodes_, KOLA_LAMBDA(Index node, Offset entry) {
          for (int a = 0; a < B; ++a)
            for (int b = 0; b < B; ++b) own(node, entry, a, b) = blocks(node, entry, a, b);
        });
  }

  /// It never takes over a matrix's values, so there is nothing to give back.
  template <int B>
  void unpack(Value* /*values*/) const {}

  void unload() { own_values_ = {}; }

  std::size_t bytes() const { return own_columns_.size() * sizeof(Index) + own_values_.size() * sizeof(Value); }
  bool has_long_rows() const { return false; }

  template <int B>
  void start_product(const Value* /*x*/, int /*stage*/ = -1) const {}

  template <int B>
  NodeRows<Value, B> rows(const Value* x) const {
    return {nodes_, values_, x};
  }

  void renumber_columns(const Index* renumber) {
    own_columns_ = Array<Index>(context_, nodes_.entries);
    Index* columns = own_columns_.data();
    const Index* original = std::exchange(nodes_.columns, columns);
    for_each(
        context_, "kola::Rows::renumber", nodes_.entries,
        KOLA_LAMBDA(Offset k) { columns[k] = renumber[original[k]]; });
  }

 private:
  Context context_;
  Graph nodes_;
  const Value* values_ = nullptr;
  Array<Index> own_columns_;
  Array<Value> own_values_;
};

}  // namespace kola::detail
