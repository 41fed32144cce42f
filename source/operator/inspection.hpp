#pragma once

#include "operator/operator.hpp"
#include "operator/row_kinds.hpp"
#include "operator/row_sizes.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// What one pass over a diagonal finds. Rows are global.
struct DiagonalFacts {
  Sums<GlobalIndex, 1> zeros;
  Sums<GlobalIndex, 2> signs;  ///< How many have a positive real part, and how many a negative one.
  First first_zero;
  First first_positive;  ///< By its real part.
  First first_negative;
  Extremes sizes;  ///< Of those that are not zero.

  KOKKOS_INLINE_FUNCTION void join(const DiagonalFacts& other) {
    zeros.join(other.zeros);
    signs.join(other.signs);
    first_zero.join(other.first_zero);
    first_positive.join(other.first_positive);
    first_negative.join(other.first_negative);
    sizes.join(other.sizes);
  }

  bool is_mostly_positive() const { return signs[0] >= signs[1]; }
  bool has_one_sign() const { return !first_zero.found() && !(first_positive.found() && first_negative.found()); }
};

/// Facts about a matrix's current values, each found when first asked for. Finding one is collective, and
/// waits for the context.
template <class Scalar>
class Inspection {
 public:
  explicit Inspection(const BlockMatrix<Scalar>& matrix);

  /// aᵢᵢ for this rank's rows that have one, on the device. Zero where none is stored.
  const Array<Scalar>& diagonal() const { return diagonal_; }
  const DiagonalFacts& diagonal_facts() const { return facts_; }

  /// An entry that differs from its mirror image by more than assembly rounding, if there is one.
  FirstEntry asymmetric_entry();

  /// The same test without conjugation.
  bool equals_its_transpose();

  /// These three are for a square matrix.
  const RowKinds& row_kinds();
  const RowSizes& row_sizes();
  const Array<double>& sensitivities();

 private:
  const BlockMatrix<Scalar>& matrix_;
  Array<Scalar> diagonal_;
  DiagonalFacts facts_;
  std::optional<FirstEntry> asymmetric_entry_;
  std::optional<bool> equals_its_transpose_;
  std::optional<RowKinds> row_kinds_;
  std::optional<RowSizes> row_sizes_;
  std::optional<Array<double>> sensitivities_;
};

}  // namespace kola::detail
