#pragma once

#include <kola/base/index.hpp>
#include <kola/base/scalar.hpp>

namespace kola {

/// Lets a caller's kernel add to the matrix that an Assembler is summing. Capture it by value. Its sums are atomic, so
/// their last bits may vary between runs.
template <class Scalar>
class MatrixAccessor {
 public:
  /// @cond INTERNAL
  /// For Kola's own sources.
  MatrixAccessor(Index rows, const Offset* offsets, const Index* columns, Scalar* values)
      : rows_(rows), offsets_(offsets), columns_(columns), values_(values) {}
  /// @endcond

  /// Takes the local numbers of two unknowns. False, and nothing is added, if the pattern has no such entry.
  KOKKOS_INLINE_FUNCTION bool add(Index row, Index column, const Scalar& value) const {
    if (row < 0 || row >= rows_) return false;
    for (Offset low = offsets_[row], high = offsets_[row + 1]; low < high;) {
      const Offset middle = low + (high - low) / 2;
      if (columns_[middle] == column) {
        Kokkos::atomic_add(values_ + middle, value);
        return true;
      }
      if (columns_[middle] < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }

 private:
  Index rows_;
  const Offset* offsets_;
  const Index* columns_;
  Scalar* values_;
};

}  // namespace kola
