// Copies of other ranks' rows. All is collective.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// The rows that `halo` brings from other ranks. Their columns count as the matrix's do, and may add ghosts.
template <class Value>
BlockMatrix<Value> fetch_rows(const BlockMatrix<Value>& matrix, const Route& halo);

/// A copy of `matrix`, followed by those rows.
template <class Value>
BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>& matrix, const Route& halo);

/// A matrix with a row for every column of `left`, ghosts included. On one rank it is the matrix itself.
template <class Value>
class GhostedRows {
 public:
  GhostedRows(const BlockMatrix<Value>& matrix, const BlockPattern& left) : matrix_(matrix) {
    if (const Route* halo = left.halo()) copy_ = with_ghost_rows(matrix, *halo);
  }

  /// If so, it no longer reads the matrix.
  bool is_copy() const { return copy_.has_value(); }

  const BlockMatrix<Value>& operator*() const { return copy_ ? *copy_ : matrix_; }
  const BlockMatrix<Value>* operator->() const { return &**this; }

 private:
  const BlockMatrix<Value>& matrix_;
  std::optional<BlockMatrix<Value>> copy_;
};

}  // namespace kola::detail
