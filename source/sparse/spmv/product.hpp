// Products of a matrix with vectors, fused with what the caller does next to each row. The rank's own columns are
// multiplied while the halo travels.
#pragma once

#include "sparse/spmv/bundled_rows.hpp"
#include "sparse/spmv/coupling.hpp"
#include "sparse/spmv/layout.hpp"
#include "sparse/spmv/stores.hpp"
#include "sparse/spmv/vendor.hpp"

namespace kola::detail {

/// What a matrix is to the solver, which decides how it is stored for products.
enum class Role {
  system,  ///< The operator of a Krylov method. Its entries are scalars, in which nodes are found.
  finest,
  coarse,
  interpolation,
  restriction
};

/// A vector by the columns of a matrix.
template <class Value>
struct GhostedVector {
  const Value* own;
  const Value* ghosts;
  Index owned;

  KOKKOS_INLINE_FUNCTION Value operator[](Index column) const {
    return column < owned ? own[column] : ghosts[column - owned];
  }
};

/// Multiplies by a BlockMatrix, which must outlive it. All members but the accessors and unload() are collective.
template <class Value>
class Product {
 public:
  /// If Gauss-Seidel sweeps the matrix, a CPU takes too few products to pay for a copy. `make_vendor` is for a system.
  Product(const BlockMatrix<Value>& matrix, Role role, bool is_swept = false,
          MakeVendorProduct<Value> make_vendor = nullptr);

  /// Must follow each change of the matrix's values.
  void load();

  /// Gives up any copy of the values until then.
  void unload() {
    if (layout_) layout_->unload();
    bundles_.reset();
    unpacked_ = {};
  }

  /// Whether it holds a copy of the values, and so does not read the matrix's.
  bool has_copy() const { return bundles_ || (layout_ && takes_gpu_paths); }

  std::size_t bytes() const {
    return (bundles_ ? bundles_->bytes() : layout_ ? layout_->bytes() : 0) + (coupling_ ? coupling_->bytes() : 0);
  }

  /// Fills in the ghosts that follow the owned entries of `x`.
  void update_ghosts(Value* x);

  /// `x` with its ghosts, which last until the next product.
  GhostedVector<Value> with_ghosts(const Value* x);

  void apply(const Value* x, const StoreProduct<Value>& store);
  void apply(const Value* x, const Relax<Value>& relax);
  void apply(const Panel<Value>& x, const StorePanel<Value>& store);

  /// y = A x, and then the `dots`. For a system, whose `Scalar` is `Value`.
  template <class Scalar>
  void apply(const Scalar* x, Scalar* y, const Dots<Scalar>& dots);

 private:
  BlockRows<Value> rows() const { return {nodes_, height_, width_, matrix_.values.data()}; }

  /// The same, even if the matrix has given up its values to the copy.
  BlockRows<Value> rows_for_panels();

  /// Calls multiply(rows, threads) with the layout's kernel for `x`.
  template <class Multiply>
  void with_layout(const Value* x, const Multiply& multiply);

  template <class Store>
  void multiply_owned(const Value* x, const Store& store);

  template <class Store>
  void multiply(const Value* x, const Store& store);

  const BlockMatrix<Value>& matrix_;
  Role role_;
  bool wants_bundles_;
  Graph nodes_;
  int height_;
  int width_;
  std::optional<Coupling<Value>> coupling_;  ///< None on one rank.

  // The first of these that there is multiplies the owned columns. Without any, teams do.
  std::optional<DiagonalBlock<Value>> vendor_block_;
  std::unique_ptr<VendorProduct<Value>> vendor_;
  std::optional<BundledRows<Value>> bundles_;
  std::optional<Layout<Value>> layout_;  ///< For square blocks of up to 4 rows.
  Array<Value> unpacked_;                ///< That copy, back in the order of CSR.
};

}  // namespace kola::detail
