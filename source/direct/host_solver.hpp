// The libraries that factorise on the host, apart from all that nvcc compiles.
#pragma once

#include <kola/base/communicator.hpp>
#include <memory>
#include <vector>

#include "direct/cost.hpp"

namespace kola::detail {

/// A square matrix by coordinates, whose repeated entries add up. Rank 0 has all entries, and the others have none.
template <class Value>
struct HostEntries {
  Index size = 0;
  bool is_lower_triangle = false;  ///< Of a matrix that equals its transpose.
  std::vector<Index> rows;
  std::vector<Index> columns;
  std::vector<Value> values;
};

/// `Value` is `double` or `std::complex<double>`. Every member is collective. After an exception, only the destructor
/// may follow.
template <class Value>
class HostSolver {
 public:
  virtual ~HostSolver() = default;

  /// The first call also analyses the pattern, which must then stay. False if a pivot is zero.
  /// @throws OutOfMemory, before the factors are allocated, if the analysis shows that they would not fit.
  virtual bool factorize(HostEntries<Value> matrix) = 0;

  /// Replaces b, which rank 0 has, by A⁻¹b. It may be several columns, one after another.
  virtual void solve(std::vector<Value>& b) = 0;

  virtual FactorSize size() const = 0;
};

/// LU with partial pivoting, on rank 0. It needs both triangles.
template <class Value>
std::shared_ptr<HostSolver<Value>> make_eigen_lu(const Communicator& ranks);

/// Whether Kola was configured with a MUMPS that all ranks, or rank 0 for itself, can load. Collective.
bool has_mumps(const Communicator& ranks);

/// LDLᵀ of a triangle, or else LU: on all ranks if they can, or on rank 0.
template <class Value>
std::shared_ptr<HostSolver<Value>> make_mumps(const Communicator& ranks);

inline DirectLibrary host_library(const Communicator& ranks) {
  return has_mumps(ranks) ? DirectLibrary::mumps : DirectLibrary::eigen;
}

}  // namespace kola::detail
