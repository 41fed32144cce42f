#pragma once

#include "operator/operator.hpp"

namespace kola::detail {

/// What a preconditioner keeps to answer Operator::transposed. It calls its owner's prepare_transposed and
/// apply_transposed.
template <class Scalar, class Owner>
class TransposeOf final : public Operator<Scalar> {
 public:
  explicit TransposeOf(Owner& owner) : Operator<Scalar>(owner.domain(), owner.range()), owner_(owner) {}

  void prepare() override { owner_.prepare_transposed(); }
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    owner_.apply_transposed(dst, src, dots);
  }

 private:
  Owner& owner_;
};

}  // namespace kola::detail
