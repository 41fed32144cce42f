// Tells the Lagrange multipliers among the rows with no diagonal. A pressure is one of those too, but its rows reach
// most unknowns, whereas ties reach only an interface. The master of a rigid spider meets nothing but multipliers, and
// the multiplier of a mean pressure nothing but pressures.
#pragma once

#include "operator/matrix.hpp"

namespace kola::detail {

enum class Constraint : std::uint8_t {
  none,
  dense,    ///< So long that it would fill the matrix, as for a mean value.
  pivoted,  ///< It has a large entry in a column that no other sparse constraint holds.
  shared,
};

struct Multipliers {
  /// Collective.
  template <class Scalar>
  static Multipliers of(Matrix<Scalar>& matrix);

  GlobalIndex count(Constraint kind) const { return census[static_cast<int>(kind)]; }
  GlobalIndex count() const {
    return count(Constraint::dense) + count(Constraint::pivoted) + count(Constraint::shared);
  }

  Array<Constraint> kinds;  ///< Of this rank's rows.
  Sums<GlobalIndex, 4> census;
};

/// What an unknown offers a constraint, as on_all_columns() holds it.
struct Standing {
  static constexpr double without_stiffness = 0, held_by_others = 1, free_to_eliminate = 2;
};

/// The entry for which a constraint is solved, or −1. A far smaller one than the others would stiffen the matrix.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Offset find_pivot(const BlockRows<Scalar>& rows, Index row, const double* standings) {
  constexpr double least_share = 0.01;
  Offset pivot = -1;
  double largest = 0, best = 0;
  for (Offset k = rows.begin(row); k < rows.end(row); ++k) {
    const double standing = standings[rows.columns[k]];
    const double size = standing != Standing::without_stiffness ? magnitude(rows.values[k]) : 0;
    largest = larger(largest, size);
    if (standing != Standing::free_to_eliminate || size <= best) continue;
    best = size;
    pivot = k;
  }
  return best >= least_share * largest ? pivot : -1;
}

}  // namespace kola::detail
