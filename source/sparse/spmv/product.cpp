#include "sparse/spmv/product.hpp"

#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

const char* label_of(Role role) {
  if (role == Role::system) return "kola::SparseMatrix::vmult";
  if (role == Role::finest) return "kola::AMG::finest";
  if (role == Role::coarse) return "kola::AMG::coarse";
  return role == Role::interpolation ? "kola::AMG::interpolate" : "kola::AMG::restrict";
}

}  // namespace

template <class Value>
Product<Value>::Product(const BlockMatrix<Value>& matrix, Role role, bool is_swept,
                        MakeVendorProduct<Value> make_vendor)
    : matrix_(matrix),
      role_(role),
      wants_bundles_(!takes_gpu_paths && role != Role::system && !is_swept && matrix.height * matrix.width == 1),
      nodes_(matrix.graph),
      height_(matrix.height),
      width_(matrix.width) {
  const bool has_halo = matrix.halo() != nullptr;
  collectively(matrix.ranks(), [&] {
    if (role == Role::system) {
      nodes_ = matrix.nodes().graph;
      height_ = width_ = matrix.nodes().size;
    }
    if (has_halo) nodes_.owned_ends = coupling_.emplace(matrix, nodes_, width_).owned_ends();
    if (make_vendor != nullptr && vendor_block_.emplace(matrix)->graph.entries > 0)
      vendor_ = make_vendor(**vendor_block_);

    const bool is_small = on_gpu && 2.0 * nodes_.rows * height_ < threads_to_fill_device;  // for one thread a row
    const bool gains_by_layout =
        role == Role::system || (role == Role::finest && !is_small) || (role == Role::coarse && !takes_gpu_paths);
    if (!vendor_ && gains_by_layout && height_ == width_ && height_ <= largest_node)
      layout_.emplace(matrix.context(), nodes_, height_, nullptr, nullptr,
                      role == Role::system ? NodeOrder::any : NodeOrder::near);
  });
}

template <class Value>
void Product<Value>::load() {
  unpacked_ = {};
  collectively(matrix_.ranks(), [&] {
    if (coupling_) coupling_->load(rows(), role_ == Role::system);
    if (vendor_) {
      vendor_block_->update();
      vendor_->load((*vendor_block_)->values.data());
    }
    if constexpr (!takes_gpu_paths)
      if (wants_bundles_) bundles_ = BundledRows<Value>::of(matrix_.context(), rows());
    if (!layout_ || bundles_) return;
    with_node_size(height_,
                   [&](auto size) { layout_->template load_csr<decltype(size)::value>(matrix_.values.data()); });
  });
}

template <class Value>
void Product<Value>::update_ghosts(Value* x) {
  if (coupling_) coupling_->halo().forward(x, x + matrix_.owned_columns() * matrix_.width);
}

template <class Value>
GhostedVector<Value> Product<Value>::with_ghosts(const Value* x) {
  if (coupling_) coupling_->halo().forward(x, coupling_->ghosts());
  return {x, coupling_ ? coupling_->ghosts() : nullptr, matrix_.owned_columns() * matrix_.width};
}

template <class Value>
template <class Multiply>
void Product<Value>::with_layout(const Value* x, const Multiply& multiply) {
  with_node_size(height_, [&](auto size) {
    constexpr int b = decltype(size)::value;
    layout_->template start_product<b>(x);
    const auto kernel = layout_->template rows<b>(x);
    multiply(kernel, nodes_.rows * kernel.threads_per_node);
  });
}

template <class Value>
template <class Store>
void Product<Value>::multiply_owned(const Value* x, const Store& store) {
  const Context& context = matrix_.context();
  const char* label = label_of(role_);
  if constexpr (std::is_same_v<Store, StoreProduct<Value>>)
    if (vendor_) return vendor_->multiply(store.result, store.addend, store.sign, x);
  if constexpr (!takes_gpu_paths)
    if (bundles_) return bundles_->multiply(label, x, store);
  if (layout_)
    return with_layout(
        x, [&](const auto& kernel, Offset threads) { for_each(context, label, threads, store_rows(kernel, store)); });
  if (width_ == 1 && height_ == 1) return multiply_by_teams<1>(context, label, rows(), x, store);
  if (width_ == 3) return multiply_by_teams<3>(context, label, rows(), x, store);
  if (width_ == 6) return multiply_by_teams<6>(context, label, rows(), x, store);
  multiply_by_teams<0>(context, label, rows(), x, store);
}

template <class Value>
template <class Store>
void Product<Value>::multiply(const Value* x, const Store& store) {
  const auto owned_part = [&] { multiply_owned(x, store); };
  if (!coupling_) return owned_part();
  coupling_->halo().forward(x, coupling_->ghosts(), std::cref(owned_part));
  coupling_->add(store);
}

template <class Value>
void Product<Value>::apply(const Value* x, const StoreProduct<Value>& store) {
  multiply(x, store);
}

template <class Value>
void Product<Value>::apply(const Value* x, const Relax<Value>& relax) {
  multiply(x, relax);
}

template <class Value>
BlockRows<Value> Product<Value>::rows_for_panels() {
  BlockRows<Value> result = rows();
  if (result.values == nullptr && unpacked_.empty()) {
    unpacked_ = Array<Value>(matrix_.context(), static_cast<std::size_t>(nodes_.entries) * height_ * width_);
    result.values = unpacked_.data();
    if constexpr (takes_gpu_paths) {
      if (layout_)
        with_node_size(height_, [&](auto size) { layout_->template unpack<decltype(size)::value>(result.values); });
    } else if (bundles_) {
      bundles_->unpack(result);
    }
  }
  if (result.values == nullptr) result.values = unpacked_.data();
  return result;
}

template <class Value>
void Product<Value>::apply(const Panel<Value>& x, const StorePanel<Value>& store) {
  const BlockRows<Value> owned = made_collectively(matrix_.ranks(), [&] { return rows_for_panels(); });
  const auto owned_part = [&] { multiply_panel(matrix_.context(), owned, x.packs(), x.packs_in_row(), store); };
  coupling_ ? coupling_->multiply_panel(matrix_, x, store, std::cref(owned_part)) : owned_part();
}

template <class Value>
template <class Scalar>
void Product<Value>::apply(const Scalar* x, Scalar* y, const Dots<Scalar>& dots) {
  if (!dots || vendor_) {
    multiply(x, StoreProduct<Scalar>{y, nullptr, 1});
    return VectorKernels<Scalar>(matrix_.range).take_dots(y, dots);
  }
  const auto owned_part = [&] {
    with_layout(x, [&](const auto& kernel, Offset threads) {
      compute_rows_and_dots(matrix_.context(), "kola::SparseMatrix::vmult_and_dot", threads, kernel, y, dots);
    });
  };
  if (!coupling_) return owned_part();
  coupling_->halo().forward(x, coupling_->ghosts(), std::cref(owned_part));
  coupling_->add_and_correct(y, dots);
}

KOLA_INSTANTIATE_STORED(Product);

#define KOLA_MAKE(Scalar) template void Product<Scalar>::apply(const Scalar*, Scalar*, const Dots<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
