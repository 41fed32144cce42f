// Gauss-Seidel: xᵢ += (bᵢ − Σⱼ aᵢⱼ xⱼ) / dᵢ for each row in turn, with the newest x.
#pragma once

#include <numeric>

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// One CPU thread's passes over the nodes from `first` up to `end`. A plain one has scalar entries, and no other thread
/// beside it.
template <class Value, bool is_plain>
struct GaussSeidelSweeps {
  BlockRows<Value> rows;
  const Index* below;  ///< For each node, how many of its blocks lie before the diagonal.
  const Value* scales;
  const Value* b;
  const Value* old;  ///< x before the sweep. Only other threads' stretches are read there.
  Value* x;
  Index first;
  Index end;

  // The newest values come last in each sum, so that most of it need not wait for them.
  void forward() const {
    for (Index node = first; node < end; ++node)
      for (int a = 0; a < size(); ++a) {
        const Index row = node * size() + a;
        fetch<Direction::forward>(node);
        x[row] += scales[row] * less_lower(less_upper(b[row], node, a), node, a);
      }
  }

  void backward() const {
    for (Index node = end - 1; node >= first; --node)
      for (int a = size() - 1; a >= 0; --a) {
        const Index row = node * size() + a;
        fetch<Direction::backward>(node);
        x[row] += scales[row] * less_upper(less_lower(b[row], node, a), node, a);
      }
  }

  /// For a plain sweep. It needs only the lower triangle, and leaves what that takes from the residual.
  void forward_from_zero(Value* residual) const {
    for (Index node = first; node < end; ++node) {
      fetch<Direction::forward>(node);
      const Value rest = less_lower(b[node], node, 0);
      x[node] = scales[node] * rest;
      residual[node] = rest;
    }
  }

  void finish_residual(Value* residual) const {
    for (Index node = first; node < end; ++node) {
      fetch<Direction::forward>(node);
      residual[node] = less_upper(residual[node], node, 0);
    }
  }

  int size() const { return is_plain ? 1 : rows.height; }

  template <Direction direction>
  void fetch(Index node) const {
    if constexpr (!is_plain) return;
    for (const Offset entry : {rows.begin(node), rows.begin(node) + below[node]}) {
      read_ahead<direction>(rows.columns + entry);
      read_ahead<direction>(rows.values + entry);
    }
  }

  Value less_lower(Value rest, Index node, int a) const {
    for (std::ptrdiff_t k = 0; k < below[node]; ++k) rest -= term(node, a, k);
    return rest;
  }

  /// With the diagonal.
  Value less_upper(Value rest, Index node, int a) const {
    for (std::ptrdiff_t k = rows.length(node) - 1; k >= below[node]; --k) rest -= term(node, a, k);
    return rest;
  }

  Value term(Index node, int a, std::ptrdiff_t k) const {
    KOLA_NO_VECTORS;
    const Index other = rows.columns[rows.begin(node) + k];
    if constexpr (is_plain) return rows.values[rows.begin(node) + k] * x[other];
    const Value* values = rows.row(node, a) + k * size();
    const Value* factors = (other >= first && other < end ? x : old) + other * size();
    return std::inner_product(values, values + size(), factors, Value(0));
  }
};

}  // namespace kola::detail
