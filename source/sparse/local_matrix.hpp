#pragma once

#include <memory>

#include "sparse/spmv/own_product.hpp"

namespace kola::detail {

/// A matrix that lies on one rank: tidy compressed rows, and the means to multiply by them.
template <class Scalar>
class LocalMatrix {
 public:
  /// With values of its own, which are not yet set.
  explicit LocalMatrix(SharedPattern pattern);

  /// With the caller's values, for a pattern whose input is direct.
  LocalMatrix(SharedPattern pattern, const View<Scalar>& values) : pattern_(std::move(pattern)), values_(values) {}

  const Context& context() const { return pattern_->context(); }
  const Pattern& pattern() const { return *pattern_; }
  Graph graph() const { return pattern_->graph(); }
  const View<Scalar>& values() const { return values_; }

  /// Takes a pattern with the same entries and another input, before the first product.
  void replace_pattern(SharedPattern pattern) { pattern_ = std::move(pattern); }

  /// Must follow every write to values().
  void values_changed() {
    loaded_ = false;
    if (product_) product_->unload();
  }

  Backend backend() const { return backend_; }
  void set_backend(Backend backend);

  /// Sets the product up on first use, and reloads it after a change of values.
  Product<Scalar>& product();

 private:
  SharedPattern pattern_;
  std::shared_ptr<void> owner_;
  View<Scalar> values_;
  Backend backend_ = Backend::kola;
  std::unique_ptr<Product<Scalar>> product_;
  bool loaded_ = false;
};

/// The values of a pattern whose input is not direct, from that input on the device.
template <class Scalar>
Array<Scalar> gather(const Pattern& pattern, const Scalar* input) {
  const Offset* offsets = pattern.input().offsets.data();
  const Offset* sources = pattern.input().sources.data();
  Array<Scalar> result(pattern.context(), pattern.graph().entries);
  Scalar* tidy = result.data();
  for_each(
      pattern.context(), "kola::SparseMatrix::gather", pattern.graph().entries, KOLA_LAMBDA(Offset entry) {
        const auto term = [&](Offset k) { return sources[k] >= 0 ? input[sources[k]] : conjugate(input[~sources[k]]); };
        Scalar sum = 0;
        if (offsets == nullptr) {
          sum = term(entry);
        } else {
          for (Offset k = offsets[entry]; k < offsets[entry + 1]; ++k) sum += term(k);
        }
        tidy[entry] = sum;
      });
  return result;
}

}  // namespace kola::detail
