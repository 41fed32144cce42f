#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// How the scalar rows of a rank make up nodes.
struct NodeLayout {
  int size = 1;

  /// Both are empty unless it `renumbers`. The rows are then not consecutive, and nodes that lack some are padded.
  bool renumbers = false;
  Array<Index> slots;  ///< Of each row: its node times the size, plus its place there.
  Array<Index> rows;   ///< In each slot, or −1.

  bool drops_zeros = false;  ///< Whether blocks that store only zeros are left out.
};

template <class Scalar, class Value>
class Conversion {
 public:
  /// Makes `blocks` factor × a `matrix` of scalars, stored as `Value`. Zeros fill blocks that are incomplete, and
  /// padding gets the identity. The matrix's pattern must outlive it. Collective.
  static void to_blocks(BlockMatrix<Value>& blocks, const BlockMatrix<Scalar>& matrix, const NodeLayout& layout,
                        double factor);
};

}  // namespace kola::detail
