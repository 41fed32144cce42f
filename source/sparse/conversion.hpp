#pragma once

#include "sparse/block_matrix.hpp"
#include "sparse/rank_matrix.hpp"

namespace kola::detail {

/// The user's matrix as the first of a hierarchy that is stored as `Value`.
template <class Scalar, class Value>
class Finest {
 public:
  /// Makes `finest` factor × `matrix`, in blocks of `size`, which divides every rank's share of the rows. Zeros fill
  /// blocks that are incomplete. If it has been that before, only its values change. Collective.
  static void copy(BlockMatrix<Value>& finest, const RankMatrix<Scalar>& matrix, int size, double factor);
};

}  // namespace kola::detail
