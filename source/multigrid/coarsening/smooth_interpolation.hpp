// The kernels that finish the Jacobi step of smoothed_aggregation.cpp.
#pragma once

#include <kola/algebra/matrix_options.hpp>

#include "multigrid/coarsening/transfer.hpp"

namespace kola::detail {

/// Turns one scalar row of the filtered AT into that of P.
template <class Value, bool is_scalar>
struct FinishSmoothing {
  using Number = Wide<Value>;

  BlockRows<Value> matrix, tentative, interpolation;
  const std::uint8_t* marks;
  const Value* diagonal;  ///< Null to leave the row for RelaxByNodes: it then only gets the weak entries' part.
  const Number* modes;
  const Number* coarse_modes;
  RealOf<Value> omega;

  KOLA_DEVICE int height() const { return is_scalar ? 1 : matrix.height; }
  KOLA_DEVICE int mode_count() const { return is_scalar ? 1 : tentative.width; }

  KOLA_DEVICE void operator()(const Team& team, Index row) const {
    const Index node = row / height();
    const int a = row % height();
    const int count = mode_count();
    const Value scale = diagonal == nullptr ? Value(1) : diagonal[row] != Value(0) ? -omega / diagonal[row] : Value(0);
    Value* values = interpolation.row(node, a);
    for (Offset k = team.lane; diagonal != nullptr && k < interpolation.length(node) * count; k += team.size)
      values[k] *= scale;
    if (tentative.length(node) == 0) return;
    team.sync();

    const Index aggregate = tentative.columns[tentative.begin(node)];
    const Number* r = coarse_modes + static_cast<std::size_t>(aggregate) * count * count;
    Value* own = values + (interpolation.find(node, aggregate) - interpolation.begin(node)) * count;
    Number lumped[is_scalar ? 1 : most_modes] = {};  // times R, it is the weak entries' product with B
    for (int c = is_scalar ? 0 : team.lane; c < count; c += team.size) lumped[c] = weak_product(team, node, a, c);
    for (int c = 0; c < count; ++c) {
      Number rest = team.sum(lumped[c]);
      for (int b = 0; b < c; ++b) rest -= lumped[b] * r[b * count + c];
      lumped[c] = r[c * count + c] != Number(0) ? rest / r[c * count + c] : Number(0);
      if (team.lane == 0)
        own[c] += (diagonal != nullptr ? tentative.row(node, a)[c] : Value(0)) + scale * Value(lumped[c]);
    }
  }

  /// Lanes share the entries of a scalar row. With blocks each has its own mode, so that their reads coalesce.
  KOLA_DEVICE Number weak_product(const Team& team, Index node, int a, int c) const {
    const Value* values = matrix.row(node, a);
    const int size = height();
    Number sum = 0;
    for (Offset k = is_scalar ? team.lane : 0; k < matrix.length(node); k += is_scalar ? team.size : 1) {
      KOLA_NO_VECTORS;
      const int is_weak = (marks[matrix.begin(node) + k] & Mark::smoothing) == 0 ? 1 : 0;
      if ((on_gpu || !is_scalar) && is_weak == 0) continue;  // a CPU does one term faster than it mispredicts
      const std::size_t first = static_cast<std::size_t>(matrix.columns[matrix.begin(node) + k]) * size;
      for (int b = 0; b < size; ++b)
        sum += widen(values[k * size + b]) * modes[(first + b) * mode_count() + c] * static_cast<double>(is_weak);
    }
    return sum;
  }
};

/// Turns a node's rows of the filtered AT into those of P, a column at a time.
template <class Value>
struct RelaxByNodes {
  BlockRows<Value> tentative, interpolation;
  BlockInverses<Value> blocks;
  RealOf<Value> omega;

  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    const int height = interpolation.height;
    const int width = interpolation.width;
    const Value* inverse = blocks[node].inverse;
    const Index aggregate = tentative.length(node) > 0 ? tentative.columns[tentative.begin(node)] : -1;
    for (Offset k = team.lane; k < interpolation.length(node) * width; k += team.size) {
      const bool is_own = interpolation.columns[interpolation.begin(node) + k / width] == aggregate;
      Value column[most_modes];
      for (int b = 0; b < height; ++b) column[b] = interpolation.row(node, b)[k];
      for (int a = 0; a < height; ++a) {
        Value sum = 0;
        for (int b = 0; b < height; ++b) sum += inverse[b * height + a] * column[b];
        interpolation.row(node, a)[k] = (is_own ? tentative.row(node, a)[k % width] : Value(0)) - omega * sum;
      }
    }
  }
};

}  // namespace kola::detail
