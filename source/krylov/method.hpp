#pragma once

#include <functional>
#include <memory>

#include "krylov/progress.hpp"
#include "operator/approximate_inverse.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// What a method works with during one cycle.
template <class Scalar>
struct Cycle {
  Operator<Scalar>& matrix;
  Operator<Scalar>& preconditioner;
  Vector<Scalar>& residual;    ///< r, scaled to a norm near 1. The method may overwrite it.
  Vector<Scalar>& correction;  ///< e, zero at the start.
  Progress* progress;
  Replay& replay;
};

/// The recurrences of a Krylov method for A e = r. Iteration runs them in cycles, and alone decides on the
/// verdict. No member may allocate, nor wait for the device except to reduce over ranks.
template <class Scalar>
class Method {
 public:
  virtual ~Method() = default;

  /// The most steps that a cycle can take.
  virtual int longest_cycle() const { return INT32_MAX; }

  /// `norm` is that of the residual.
  virtual void start(const Cycle<Scalar>& cycle, double norm) = 0;

  /// Queues one step, whose kernels end it through Progress::complete_step or Progress::fail.
  virtual void step(const Cycle<Scalar>& cycle, int index) = 0;

  /// Brings the correction up to date with the steps that were completed. More may follow.
  virtual void update_correction(const Cycle<Scalar>& /*cycle*/, int /*steps*/) {}
};

template <class Scalar>
using MakeMethod = std::function<std::unique_ptr<Method<Scalar>>(const Partition&)>;

}  // namespace kola::detail
