// What a product does with each row of its result. A store is called once a row, with the terms of the rank's own
// columns. On several ranks, add() then brings the terms of the ghosts.
#pragma once

#include <kola/base/index.hpp>

#include "base/scalar_math.hpp"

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

  KOKKOS_INLINE_FUNCTION void add(Offset row, const Value& terms) const {
    first_step(row, result[row] += sign * terms);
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

  KOKKOS_INLINE_FUNCTION void add(Offset row, const Value& terms) const { next[row] -= weight * scales[row] * terms; }
};

}  // namespace kola::detail
