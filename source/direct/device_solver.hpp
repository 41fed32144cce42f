// A library that factorises on the device, with static pivoting: it keeps the order of elimination, and replaces the
// pivots that are too small (Li and Demmel, SC 1998).
#pragma once

#include <functional>

#include "direct/cost.hpp"
#include "graph/dissection/nested_dissection.hpp"

namespace kola::detail {

/// From the cheapest to the sturdiest.
enum class FactorForm {
  cholesky,
  hermitian_ldl,
  symmetric_ldl,  ///< Of a complex matrix that equals its transpose.
  lu,
  matched_lu,  ///< The library first moves large entries to the diagonal, and then finds its own order.
};

/// An equilibrated matrix with all of its diagonal stored. Its arrays outlive the solver, and its values may change.
struct DeviceEntries {
  Graph graph;
  const void* values;  ///< Each is a `double`, or a pair of them.
  bool is_complex;
  FactorForm form;
  const Dissection* order;  ///< Null for `matched_lu`.
};

class DeviceSolver {
 public:
  virtual ~DeviceSolver() = default;

  /// Of the current values. False if it broke down, as Cholesky's method does unless the matrix is definite.
  /// Waits for the context. @throws OutOfMemory
  virtual bool factorize() = 0;

  /// Queues x = A⁻¹b, for so many columns of the entries' type, one after another.
  virtual void solve(void* x, const void* b, int columns) = 0;

  virtual FactorSize size() const = 0;
};

/// Analyses the pattern. @throws OutOfMemory if that shows that the factors would not fit.
using MakeDeviceSolver = std::function<std::unique_ptr<DeviceSolver>(const Context&, const DeviceEntries&)>;

/// Whether Kola was configured with cuDSS, and can load it.
bool has_cudss();

std::unique_ptr<DeviceSolver> make_cudss(const Context& context, const DeviceEntries& entries);

}  // namespace kola::detail
