#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

template <class Scalar, class Value>
class Conversion {
 public:
  /// Makes `blocks` factor × a `matrix` of scalars, stored as `Value` in blocks of `size`, which divides every rank's
  /// share of the rows. Zeros fill blocks that are incomplete. The matrix's pattern must outlive it. Collective.
  static void to_blocks(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, int size, double factor);
};

}  // namespace kola::detail
