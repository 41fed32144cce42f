// Products of a hierarchy's matrices with vectors, fused with what the cycle does next to each row.
#pragma once

#include "sparse/spmv/bundled_rows.hpp"
#include "sparse/spmv/layout.hpp"

namespace kola::detail {

/// The first step of smoothing from zero, x = weight × scales × b, which is left to whoever writes b.
template <class Value>
struct FirstStep {
  Value* x = nullptr;  ///< Null if there is no such step.
  const Value* scales = nullptr;
  RealOf<Value> weight = 0;

  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Value& b) const {
    if (x != nullptr) x[row] = weight * scales[row] * b;
  }
};

/// result = addend + sign × product.
template <class Value>
struct StoreProduct {
  Value* result;
  const Value* addend;  ///< Null for none.
  RealOf<Value> sign;
  FirstStep<Value> first_step = {};

  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Value& product) const {
    const Value value = addend != nullptr ? addend[row] + sign * product : sign * product;
    result[row] = value;
    first_step(row, value);
  }
};

/// next = x + momentum × (x − last) + weight × scales × (b − A x).
template <class Value>
struct Relax {
  Value* next;
  const Value* x;
  const Value* last;  ///< Null for zero. May be `next`.
  const Value* b;
  const Value* scales;
  RealOf<Value> momentum;
  RealOf<Value> weight;

  KOKKOS_INLINE_FUNCTION void operator()(Offset row, const Value& product) const {
    const Value moved = last != nullptr ? x[row] - last[row] : x[row];
    next[row] = x[row] + (momentum * moved + weight * scales[row] * (b[row] - product));
  }
};

/// What a matrix is to the cycle.
enum class Role { finest, coarse, interpolation, restriction };

/// Multiplies by a BlockMatrix, which must outlive it. Each `x` has room for the matrix's ghosts, and gets their
/// values. All members are collective.
template <class Value>
class BlockProduct {
 public:
  /// If Gauss-Seidel sweeps the matrix, a CPU takes too few products to pay for a copy.
  BlockProduct(const BlockMatrix<Value>& matrix, Role role, bool is_swept = false);

  /// Must follow each change of the matrix's values.
  void load();

  void unload() {
    if (layout_) layout_->unload();
    bundles_.reset();
  }

  /// Whether it holds a copy of the values, and so does not read the matrix's.
  bool has_copy() const { return bundles_ || (layout_ && takes_gpu_paths); }
  std::size_t bytes() const { return bundles_ ? bundles_->bytes() : layout_ ? layout_->bytes() : 0; }

  void update_ghosts(Value* x);
  void apply(Value* x, const StoreProduct<Value>& store);
  void apply(Value* x, const Relax<Value>& relax);

 private:
  template <class Store>
  void multiply(Value* x, const Store& store);

  const BlockMatrix<Value>& matrix_;
  const char* label_;
  bool wants_bundles_;
  std::optional<BundledRows<Value>> bundles_;  ///< The first choice.
  std::optional<Layout<Value>> layout_;  ///< The second: that of a SparseMatrix, for square blocks of up to 4 rows.
  std::optional<Exchange<Value>> halo_;
};

}  // namespace kola::detail
