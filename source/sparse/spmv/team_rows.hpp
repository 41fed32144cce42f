// The product of a matrix of any blocks with a vector, straight from its compressed rows.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// A team for each scalar row. A width of zero is read at run time; one of 1 stands for scalar entries.
template <class Value, int fixed_width, class Store>
struct TeamRows {
  BlockRows<Value> matrix;
  const Value* x;
  Store store;

  KOLA_DEVICE void operator()(const Team& team, Index row) const {
    const int width = fixed_width > 0 ? fixed_width : matrix.width;
    const int height = fixed_width == 1 ? 1 : matrix.height;
    const Index node = row / height;
    const Offset begin = matrix.begin(node);
    const auto length = static_cast<int>(matrix.owned_length(node));
    const Index* columns = matrix.columns + begin;
    const Value* values =
        matrix.values + (static_cast<std::size_t>(begin) * height + row % height * matrix.length(node)) * width;
    Value sum = 0;
    if constexpr (on_gpu && fixed_width == 1) {
      sum = sum_in_batches(team, columns, values, length);
    } else {
      read_ahead(columns);
      read_ahead(values);
      for (int k = team.lane; k < length; k += team.size) {
        KOLA_NO_VECTORS;
        const Value* factors = x + columns[k] * width;
        Value term = values[k * width] * factors[0];
        for (int b = 1; b < width; ++b) term += values[k * width + b] * factors[b];
        sum += term;
      }
    }
    sum = team.sum(sum);
    if (team.lane == 0) store(row, sum);
  }

  /// Issues the loads of several entries before it uses the first.
  KOLA_DEVICE Value sum_in_batches(const Team& team, const Index* columns, const Value* values, int length) const {
    constexpr int batch = 4;
    Value sum = 0;
    KOLA_NO_UNROLL
    for (int first = team.lane; first < length; first += batch * team.size) {
      Index places[batch] = {};
      Value entries[batch] = {};
      KOLA_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * team.size >= length) continue;
        places[i] = columns[first + i * team.size];
        entries[i] = values[first + i * team.size];
      }
      KOLA_UNROLL
      for (int i = 0; i < batch; ++i)
        if (first + i * team.size < length) sum += entries[i] * x[places[i]];
    }
    return sum;
  }
};

template <int fixed_width, class Value, class Store>
void multiply_by_teams(const Context& context, const char* label, const BlockRows<Value>& matrix, const Value* x,
                       const Store& store) {
  const Index rows = matrix.rows * matrix.height;
  const double mean_length = matrix.mean_length();
  const double for_bandwidth = mean_length / (fixed_width == 1 ? 6 : 2);
  const double for_latency = smaller(mean_length, threads_to_fill_device / larger(rows, 1));
  for_each_team(context, label, rows, lanes_for(larger(for_bandwidth, for_latency)),
                TeamRows<Value, fixed_width, Store>{matrix, x, store});
}

}  // namespace kola::detail
