#pragma once

#include <kola/krylov/report.hpp>

#include "base/scalar_math.hpp"
#include "device/context_state.hpp"
#include "operator/approximate_inverse.hpp"

namespace kola::detail {

/// An operator whose product is a solve from zero.
template <class Scalar>
class Inverse : public ApproximateInverse<Scalar> {
 public:
  explicit Inverse(const Partition& partition) : ApproximateInverse<Scalar>(partition, "solver") {}

  virtual Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) = 0;

  bool can_replay() const override { return false; }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const VectorKernels<Scalar> kernels(this->range());
    {
      const HaltScope always(this->context(), nullptr);
      if (is_finite(kernels.norm(src.data()))) {
        kernels.fill(dst.data(), 0);
        static_cast<void>(solve(dst, src));
      } else {
        kernels.copy(dst.data(), src.data());  // like any other operator, it passes NaN on
      }
    }
    kernels.take_dots(dst.data(), dots);
  }
};

}  // namespace kola::detail
