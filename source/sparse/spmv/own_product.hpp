#pragma once

#include <memory>

#include "sparse/node_blocks.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

/// One back end's way to multiply by a matrix. Its pattern must outlive it.
template <class Scalar>
class Product {
 public:
  virtual ~Product() = default;

  /// Takes the values, in CSR's order. They must stay in place, and be loaded again after a change.
  virtual void load(const Scalar* values) = 0;

  /// Gives up any copy of the values until then.
  virtual void unload() {}

  /// y = A x, and then the `dots`.
  virtual void multiply(Scalar* y, const Scalar* x, const Dots<Scalar>& dots) = 0;

  /// y = addend + sign × A x.
  virtual void multiply_and_add(Scalar* y, const Scalar* addend, int sign, const Scalar* x) = 0;
};

template <class Scalar>
std::unique_ptr<Product<Scalar>> make_own_product(const Pattern& pattern);

}  // namespace kola::detail
