#pragma once

#include "algebra/action.hpp"
#include "algebra/fused_dots.hpp"

namespace kola::detail {

/// The identity, except that it brings penalty rows down to the size of the others. Without that much, a
/// solve with no preconditioner would face a condition number of 1e30.
template <class Scalar>
class PenaltyScaling final : public Action<Scalar> {
 public:
  explicit PenaltyScaling(Action<Scalar>& matrix)
      : Action<Scalar>(matrix.range(), matrix.range()), penalties_(matrix.penalty_rows()) {}

  std::string name() const override { return "none"; }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const PenaltyRows<Scalar> penalties = penalties_;
    const Scalar* r = src.data();
    const auto scaled = KOLA_LAMBDA(Offset i)->Scalar {
      const double size = magnitude(penalties.diagonal[i]);
      return size == 0 ? r[i] : Scalar(widen(r[i]) * (penalties.ordinary_size / size));
    };
    compute_rows(this->context(), "kola::Solver::scale_penalty_rows", dst.locally_owned_size(), each_row(scaled),
                 dst.data(), dots);
  }

 private:
  PenaltyRows<Scalar> penalties_;
};

}  // namespace kola::detail
