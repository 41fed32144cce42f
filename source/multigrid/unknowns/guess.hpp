// What a sample of rows tells of how a code has numbered its unknowns.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

struct NumberingGuess {
  int interleaved = 1;  ///< Components that take turns, and whose constants the matrix annihilates.
  int blocked = 1;      ///< The same, if each rank has all rows of one before those of the next.

  /// Consecutive rows that are densely coupled, and to few others, as those of a discontinuous element are.
  int element_size = 0;
  bool is_nodal = false;  ///< Whether the matrix annihilates a vector of ones.
  bool is_modal = false;  ///< Whether it annihilates the first function of each element, but not the second.

  bool stores_zeros = false;
};

/// For a square matrix of scalars. Collective.
template <class Scalar>
NumberingGuess guess_numbering(const BlockMatrix<Scalar>& matrix);

}  // namespace kola::detail
