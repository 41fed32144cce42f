#include "multigrid/block_diagonal.hpp"

#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// Writes where each block's values start, and returns the largest order.
int lay_out_blocks(const Context& context, const Aggregates& groups, int height, Offset* starts) {
  const Offset* offsets = groups.offsets.data();
  const auto measure = KOLA_LAMBDA(Index block, Largest & largest) {
    const Offset order = (offsets[block + 1] - offsets[block]) * height;
    starts[block] = order * order;
    largest.add(static_cast<double>(order));
  };
  return static_cast<int>(reduce_to_host<Largest>(context, "kola::AMG::measure_blocks", groups.count, measure).value);
}

/// Gauss-Jordan elimination in place. Each lane keeps to its own columns.
template <class Value>
struct InvertBlock {
  using Number = Wide<Value>;

  /// Of a pivot, over its diagonal entry. With less, the rounded inverse would not be definite.
  static constexpr double least_pivot = 100 * epsilon<Value> > 1e-12 ? 100 * epsilon<Value> : 1e-12;

  BlockRows<Value> rows;
  const Value* diagonal;
  BlockInverses<Value> blocks;

  KOLA_DEVICE void operator()(const Team& team, Index index, char* scratch) const {
    const auto block = blocks[index];
    const int order = block.order;
    auto* a = reinterpret_cast<Number*>(scratch);
    Number* multipliers = a + order * order;
    const auto row_of = [&](int i) { return blocks.row_of(block.first * rows.height + i); };
    for (int j = team.lane; j < order; j += team.size)
      for (int i = 0; i < order; ++i) a[i * order + j] = entry(row_of(i), row_of(j));

    for (int k = 0; k < order; ++k) {
      team.sync();
      for (int i = team.lane; i < order; i += team.size) multipliers[i] = a[i * order + k];
      team.sync();
      const Number scale = inverse_of_pivot(multipliers[k], widen(diagonal[row_of(k)]));
      for (int j = team.lane; j < order; j += team.size) {
        const Number in_pivot_row = j == k ? scale : scale * a[k * order + j];
        for (int i = 0; i < order; ++i)
          a[i * order + j] =
              i == k ? in_pivot_row : (j == k ? Number(0) : a[i * order + j]) - multipliers[i] * in_pivot_row;
      }
    }
    for (int j = team.lane; j < order; j += team.size)
      for (int i = 0; i < order; ++i) block.inverse[j * order + i] = Value(a[i * order + j]);
  }

  KOLA_DEVICE Number entry(Index row, Index column) const {
    const Index node = row / rows.height;
    const Offset place = rows.find(node, column / rows.height);
    if (place < 0) return 0;
    return widen(rows.row(node, row % rows.height)[(place - rows.begin(node)) * rows.height + column % rows.height]);
  }

  static KOLA_DEVICE Number inverse_of_pivot(const Number& pivot, const Number& diagonal) {
    if (diagonal == Number(0)) return 0;
    return 1.0 / (larger(std::fabs(real_part(pivot / diagonal)), least_pivot) * diagonal);
  }
};

}  // namespace

template <class Value>
BlockDiagonal<Value>::BlockDiagonal(const BlockPattern& matrix, std::optional<Aggregates> groups)
    : height_(matrix.height), largest_order_(matrix.height) {
  const Context& context = matrix.context();
  std::size_t count = static_cast<std::size_t>(matrix.graph.rows) * height_ * height_;
  groups_.count = matrix.graph.rows;
  if (groups) {
    groups_ = std::move(*groups);
    starts_ = Array<Offset>(context, static_cast<std::size_t>(groups_.count) + 1);
    largest_order_ = larger(lay_out_blocks(context, groups_, height_, starts_.data()), height_);
    count = counts_to_offsets(context, starts_.data(), groups_.count);
  }
  values_ = Array<Value>(context, count);
}

template <class Value>
void BlockDiagonal<Value>::load(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal) {
  const std::size_t bytes = sizeof(Wide<Value>) * largest_order_ * (largest_order_ + 1);
  for_each_team(matrix.context(), "kola::AMG::invert_blocks", groups_.count, lanes_for(largest_order_), bytes,
                InvertBlock<Value>{matrix.rows(), diagonal.entries.data(), view()});
}

KOLA_INSTANTIATE_STORED(BlockDiagonal);

}  // namespace kola::detail
