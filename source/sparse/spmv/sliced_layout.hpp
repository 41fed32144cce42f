#pragma once

#include "sparse/csr_blocks.hpp"
#include "sparse/spmv/sliced_pattern.hpp"

namespace kola::detail {

/// The product of a sliced matrix with `x`, one scalar row a thread. The B threads of a node share its columns.
template <class Value, int B>
struct SlicedRows {
  static constexpr int threads_per_node = B;
  static constexpr int stride = Slices::height * B;

  /// Entries whose loads are issued before the first is used.
  static constexpr int batch = B == 1 ? 4 : B == 2 ? 3 : 2;

  Slices slices;
  const Value* values;  ///< By tier, then column within the block, then slot, then row within the block.
  const Value* piece_sums;
  const Value* x;

  /// Calls store(row, sum).
  template <class Store>
  KOKKOS_INLINE_FUNCTION void operator()(Offset thread, const Store& store) const {
    const auto row = static_cast<unsigned>(thread);
    const unsigned slot = row / B;
    const unsigned header = slices.headers[slot];
    const std::size_t tier = slices.first_tiers[slot / Slices::height];
    const std::uint16_t* words = slices.words_of(slot / Slices::height);
    const Index node = slices.node(slot);
    const int length = static_cast<int>(header & Slices::long_row);
    const unsigned lane = slot % Slices::height;
    const Value* value = values + tier * stride * B + row % stride;
    store(node * B + row % B, length == Slices::long_row ? sum_pieces(slot, row % B)
                              : (header & Slices::wide) != 0
                                  ? sum_tiers(length, value, reinterpret_cast<const Index*>(words) + lane, nullptr)
                                  : sum_tiers(length, value, words + lane, slices.bases + tier));
  }

  /// Only columns of 16 bits have a `base`.
  template <class Column>
  KOKKOS_INLINE_FUNCTION Value sum_tiers(int length, const Value* value, const Column* column,
                                         const Index* base) const {
    constexpr bool has_base = sizeof(Column) < sizeof(Index);
    Value sum = 0;
    KOLA_NO_UNROLL
    for (int left = length; left > 0; left -= batch) {
      Index columns[batch] = {};
      Value entries[batch][B] = {};
      Value factors[batch][B] = {};
      KOLA_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (k >= left) continue;
        columns[k] = (has_base ? base[k] : 0) + load_once(column + k * Slices::height);
        for (int b = 0; b < B; ++b) entries[k][b] = load_once(value + (k * B + b) * stride);
      }
      KOLA_UNROLL
      for (int k = 0; k < batch; ++k)
        for (int b = 0; b < B; ++b)
          if (k < left) factors[k][b] = x[columns[k] * B + b];
      KOLA_UNROLL
      for (int k = 0; k < batch; ++k)
        for (int b = 0; b < B; ++b) sum += entries[k][b] * factors[k][b];
      value += batch * B * stride;
      column += batch * Slices::height;
      if constexpr (has_base) base += batch;
    }
    return sum;
  }

  KOKKOS_INLINE_FUNCTION Value sum_pieces(unsigned slot, unsigned component) const {
    Value sum = 0;
    for (Offset piece = slices.first_pieces[slot]; piece < slices.first_pieces[slot + 1]; ++piece)
      sum += piece_sums[piece * B + component];
    return sum;
  }
};

/// left = right, or the other way round.
template <bool is_reversed, class Left, class Right>
KOKKOS_INLINE_FUNCTION void assign(Left& left, Right&& right) {
  if constexpr (is_reversed) {
    right = left;
  } else {
    left = right;
  }
}

/// A matrix of node blocks in the layout that suits a GPU. See layout.hpp for the members' contract.
template <class Value>
class SlicedLayout {
 public:
  SlicedLayout(const Context& context, const Graph& nodes, int node_size, const Index* renumber = nullptr,
               const Schedule* stages = nullptr, NodeOrder order = NodeOrder::near)
      : context_(context),
        nodes_(nodes),
        pattern_(context, nodes, renumber, stages, order),
        long_values_(context, pattern_.long_entries() * node_size * node_size),
        piece_sums_(context, pattern_.pieces() * node_size) {}

  template <int B>
  void load_csr(const Value* values) {
    load<B>(CsrBlocks<const Value, B>{nodes_, values});
  }

  template <int B, class Blocks>
  void load(const Blocks& blocks) {
    if (values_.empty()) values_ = Array<Value>(context_, pattern_.tiers() * Slices::height * B * B);
    copy<B, /*unpacks=*/false>(blocks);
  }

  template <int B>
  void unpack(Value* values) const {
    copy<B, /*unpacks=*/true>(CsrBlocks<Value, B>{nodes_, values});
  }

  /// Public only as it defines kernels.
  template <int B, bool unpacks, class Blocks>
  void copy(const Blocks& blocks) const {
    constexpr int stride = SlicedRows<Value, B>::stride;
    const Graph nodes = nodes_;
    const Slices slices = pattern_.slices();
    Value* values = values_.data();
    for_each_team(
        context_, "kola::Slices::load", nodes.rows * B, Slices::lanes_to_copy(nodes, B),
        KOLA_LAMBDA(const Team& team, Offset row) {
          const Index slot = row / B;
          const Index node = slices.node(slot);
          const Offset first = nodes.begin(node);
          const int length = slices.headers[slot] & Slices::long_row;
          Value* value =
              values + static_cast<std::size_t>(slices.first_tiers[slot / Slices::height]) * stride * B + row % stride;
          if (length == Slices::long_row) return;
          for (int j = team.lane; j < length * B; j += team.size)
            assign<unpacks>(value[j * stride], blocks(node, first + j / B, row % B, j % B));
        });

    Value* long_values = long_values_.data();
    for_each(
        context_, "kola::Slices::load_pieces", pattern_.pieces() * Slices::height, KOLA_LAMBDA(Offset thread) {
          const Slices::Piece piece = slices.pieces[thread / Slices::height];
          for (int k = thread % Slices::height; k < piece.length * B * B; k += Slices::height) {
            const int a = k / (piece.length * B);
            assign<unpacks>(long_values[piece.place * B * B + k],
                            blocks(piece.node, piece.entry + k / B % piece.length, a, k % B));
          }
        });
  }

  void unload() { values_ = {}; }

  std::size_t bytes() const { return pattern_.bytes() + (values_.size() + long_values_.size()) * sizeof(Value); }
  bool has_long_rows() const { return pattern_.pieces() > 0; }

  template <int B>
  void start_product(const Value* x, int stage = -1) const {
    if (!has_long_rows()) return;
    const Offset first = stage < 0 ? 0 : pattern_.first_piece_of(stage);
    const Offset end = stage < 0 ? pattern_.pieces() : pattern_.first_piece_of(stage + 1);
    const Slices slices = pattern_.slices();
    const Value* values = long_values_.data();
    Value* sums = piece_sums_.data() + first * B;
    const auto partial_sum = KOLA_LAMBDA(Offset group, int lane, int lanes) {
      const Slices::Piece piece = slices.pieces[first + group / B];
      const Value* row = values + (piece.place * B + group % B * piece.length) * B;
      Value sum = 0;
      for (int k = lane; k < piece.length * B; k += lanes)
        sum += load_once(row + k) * x[slices.long_columns[piece.place + k / B] * B + k % B];
      return sum;
    };
    sum_in_groups<Value>(
        context_, "kola::Slices::sum_pieces", (end - first) * B, partial_sum,
        KOLA_LAMBDA(Offset group, Value sum) { sums[group] = sum; });
  }

  template <int B>
  SlicedRows<Value, B> rows(const Value* x) const {
    return {pattern_.slices(), values_.data(), piece_sums_.data(), x};
  }

 private:
  Context context_;
  Graph nodes_;
  SlicedPattern pattern_;
  Array<Value> values_;
  Array<Value> long_values_;  ///< By piece, then row within the block, then entry, then column within the block.
  Array<Value> piece_sums_;
};

}  // namespace kola::detail
