#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Each unknown of a level has a mass: its share of the finest level's diagonal, to which all rounding errors are
/// proportional. A function whose energy is below this share of its mass counts as a null vector.
template <class Value>
inline constexpr double vanishing_energy = 4 * epsilon<Value> > 1e-13 ? 4 * epsilon<Value> : 1e-13;

/// What one pass over the scalar rows of a level's matrix finds.
template <class Value>
struct Diagonal {
  /// Collective. Without masses, no entry vanishes. @throws SetupError if a row is not finite.
  static Diagonal of(const BlockMatrix<Value>& matrix, const double* masses);

  /// Their sizes, which are the masses of the finest level.
  Array<double> magnitudes(const Context& context) const;

  Array<Value> entries;            ///< Zero where one has vanished.
  Array<RealOf<Value>> row_norms;  ///< Σⱼ |aᵢⱼ|
  double eigenvalue_bound = 0;     ///< Gershgorin's, on D⁻¹A.
  bool has_vanished = false;       ///< On any rank.
};

/// A row whose other entries add up to this share of its diagonal, or less, is solved by smoothing alone.
inline constexpr double negligible_coupling = 0.1;

}  // namespace kola::detail
