#pragma once

#include <functional>
#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>
#include <memory>

#include "krylov/method.hpp"

namespace kola::detail {

/// Runs a Method in cycles. Each solves for a correction from the recomputed residual, so the drift of a
/// recurrence, a breakdown and a restart are all one case, and only a recomputed residual gives a verdict.
template <class Scalar>
class Iteration {
 public:
  using MakeMethod = std::function<std::unique_ptr<Method<Scalar>>(const Partition&)>;

  Iteration(std::string name, const Control& settings, MakeMethod make_method);
  ~Iteration();

  /// The same method and control, with work vectors of its own.
  std::shared_ptr<Iteration> clone() const { return std::make_shared<Iteration>(name_, control, make_method_); }

  Report solve(Action<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b, Action<Scalar>& preconditioner);

  /// Lends the work vectors to others until the next solve.
  void release_workspace();

  Control control;

 private:
  struct Driver;
  struct Workspace;
  class Run;

  std::string name_;
  MakeMethod make_method_;
  std::unique_ptr<Driver> driver_;
  std::unique_ptr<Workspace> workspace_;
};

/// The Iteration of `Recurrences`, which is constructed from a Partition and the `arguments`.
template <class Scalar, class Recurrences, class... Arguments>
std::shared_ptr<Iteration<Scalar>> make_iteration(const char* name, const Control& control, Arguments... arguments) {
  return std::make_shared<Iteration<Scalar>>(name, control, [=](const Partition& partition) {
    return std::make_unique<Recurrences>(partition, arguments...);
  });
}

/// An operator whose product is a solve from zero.
template <class Scalar>
class Inverse : public Action<Scalar> {
 public:
  using Action<Scalar>::Action;

  virtual Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) = 0;

  std::string name() const override { return "solver"; }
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
