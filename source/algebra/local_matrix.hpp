#pragma once

#include <memory>

#include "algebra/product.hpp"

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
  const SharedPattern& shared_pattern() const { return pattern_; }
  Graph graph() const { return pattern_->graph(); }
  const View<Scalar>& values() const { return values_; }

  /// Fills `tidy` from `input`, which is on the device in the order of the pattern's input.
  void gather(const Scalar* input, Scalar* tidy) const;

  /// Must follow every write to values().
  void values_changed() { loaded_ = false; }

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

}  // namespace kola::detail
