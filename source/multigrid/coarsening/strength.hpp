#pragma once

#include <cstdint>

#include "multigrid/diagonal.hpp"

namespace kola::detail {

/// The bits of an entry's mark.
struct Mark {
  static constexpr unsigned strong = 1;
  static constexpr unsigned smoothing = 2;  ///< The diagonal, and what else smooths an aggregation's interpolation.
  static constexpr unsigned isolated = 4;   ///< Its column is left to the smoother.
  static constexpr unsigned direct = 8;     ///< Takes part in direct interpolation.
  static constexpr unsigned extended = 16;  ///< Takes part in extended interpolation.
};

struct StrengthRule {
  double threshold;           ///< The share of the strongest connection in a row that another must reach.
  bool is_finest;             ///< Whether the matrix is the user's.
  bool assumes_constants;     ///< Whether the smooth errors are taken to be constant in each component.
  bool must_be_mutual;        ///< As for aggregate().
  bool is_stretched = false;  ///< Whether the elements are, so that only strong entries may smooth an interpolation.
  const Index* groups = nullptr;  ///< Labels as for aggregate(). A node that has one gets no connections.
  bool scaled = false;            ///< Whether aᵢⱼ counts as aᵢⱼ / √|aᵢᵢaⱼⱼ|.
  int components = 1;             ///< A block counts as the trace of this many of its first rows.
};

/// The nodes that each node depends on. Entries of the sign opposite to the diagonal's count; for a solid, their trace
/// is the mesh's Laplacian. In a row that has only negligible ones, magnitudes count.
///
/// An unknown is isolated if smoothing alone solves for it, as for a Dirichlet value, or if its row is so long that
/// it would make the next level dense. It has no connections.
template <class Value>
struct Strength {
  /// Collective.
  static Strength of(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, const StrengthRule& rule);

  Array<RealOf<Value>> weights;  ///< Of each scalar column; zero if it is isolated.
  Array<std::uint8_t> marks;     ///< Of each entry.
  GraphArrays graph;             ///< The strong entries.
};

}  // namespace kola::detail
