#include "sparse/spmv/product.hpp"

#include "base/instantiate.hpp"
#include "sparse/node_blocks.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {
namespace {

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
    const auto length = static_cast<int>(matrix.end(node) - begin);
    const Index* columns = matrix.columns + begin;
    const Value* values = matrix.values + (static_cast<std::size_t>(begin) * height + row % height * length) * width;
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
void multiply_by_teams(const BlockMatrix<Value>& matrix, const char* label, const Value* x, const Store& store) {
  const Index rows = matrix.graph.rows * matrix.height;
  const double for_bandwidth = matrix.mean_length() / (fixed_width == 1 ? 6 : 2);
  const double for_latency = smaller(matrix.mean_length(), threads_to_fill_device / larger(rows, 1));
  for_each_team(matrix.context(), label, rows, lanes_for(larger(for_bandwidth, for_latency)),
                TeamRows<Value, fixed_width, Store>{matrix.rows(), x, store});
}

const char* label_of(Role role) {
  if (role == Role::finest) return "kola::AMG::finest";
  if (role == Role::coarse) return "kola::AMG::coarse";
  return role == Role::interpolation ? "kola::AMG::interpolate" : "kola::AMG::restrict";
}

}  // namespace

template <class Value>
BlockProduct<Value>::BlockProduct(const BlockMatrix<Value>& matrix, Role role, bool is_swept)
    : matrix_(matrix), label_(label_of(role)), wants_bundles_(!is_swept && matrix.height * matrix.width == 1) {
  const bool own_layout = role == Role::finest || (role == Role::coarse && !takes_gpu_paths);
  const Route* route = matrix.halo();
  collectively(matrix.ranks(), [&] {
    if (route != nullptr) halo_.emplace(*route, matrix.width);
    if (own_layout && matrix.height == matrix.width && matrix.height <= largest_node)
      layout_.emplace(matrix.context(), matrix.graph, matrix.height);
  });
}

template <class Value>
void BlockProduct<Value>::load() {
  if constexpr (!takes_gpu_paths)
    if (wants_bundles_) collectively(matrix_.ranks(), [&] { bundles_ = BundledRows<Value>::of(matrix_); });
  if (!layout_ || bundles_) return;
  with_node_size(matrix_.height,
                 [&](auto size) { layout_->template load_csr<decltype(size)::value>(matrix_.values.data()); });
}

template <class Value>
void BlockProduct<Value>::update_ghosts(Value* x) {
  if (halo_) halo_->forward(x, x + matrix_.owned_columns() * matrix_.width);
}

template <class Value>
template <class Store>
void BlockProduct<Value>::multiply(Value* x, const Store& store) {
  update_ghosts(x);
  if constexpr (!takes_gpu_paths)
    if (bundles_) return bundles_->multiply(label_, x, store);
  if (layout_)
    return with_node_size(matrix_.height, [&](auto size) {
      constexpr int b = decltype(size)::value;
      layout_->template start_product<b>(x);
      const auto rows = layout_->template rows<b>(x);
      for_each(matrix_.context(), label_, matrix_.graph.rows * rows.threads_per_node, store_rows(rows, store));
    });
  if (matrix_.width == 1 && matrix_.height == 1) return multiply_by_teams<1>(matrix_, label_, x, store);
  if (matrix_.width == 3) return multiply_by_teams<3>(matrix_, label_, x, store);
  if (matrix_.width == 6) return multiply_by_teams<6>(matrix_, label_, x, store);
  multiply_by_teams<0>(matrix_, label_, x, store);
}

template <class Value>
void BlockProduct<Value>::apply(Value* x, const StoreProduct<Value>& store) {
  multiply(x, store);
}

template <class Value>
void BlockProduct<Value>::apply(Value* x, const Relax<Value>& relax) {
  multiply(x, relax);
}

KOLA_INSTANTIATE_STORED(BlockProduct);

}  // namespace kola::detail
