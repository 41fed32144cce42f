// Parts of one rank's rows. Nothing here communicates.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Some rows, and the columns from `first_column` up to `end_column`.
struct BlockBounds {
  Index rows;
  const Offset* picks = nullptr;  ///< Null for the first rows.
  Index first_column = 0;
  Index end_column = INT32_MAX;
};

/// Gives `block` the entries within the bounds, with columns counted from the first. Rows that lose any must be sorted.
template <class Value>
void cut_block(BlockMatrix<Value>& block, const BlockRows<Value>& whole, const BlockBounds& bounds);

/// The diagonal block of a rank: its rows in the columns that it owns. Without ghosts it is the matrix itself, which
/// must outlive it.
template <class Value>
class DiagonalBlock {
 public:
  explicit DiagonalBlock(const BlockMatrix<Value>& matrix) : matrix_(matrix), copy_(matrix.context()) {
    copy_.range = matrix.range;
    copy_.domain = matrix.domain;
    update();
  }

  /// Takes the matrix's current values.
  void update() {
    if (is_copy()) cut_block(copy_, matrix_.rows(), {matrix_.graph.rows, nullptr, 0, matrix_.owned_columns()});
  }

  bool is_copy() const { return !matrix_.ghosts.empty(); }
  BlockMatrix<Value>& copy() { return copy_; }
  const BlockMatrix<Value>& operator*() const { return is_copy() ? copy_ : matrix_; }
  const BlockMatrix<Value>* operator->() const { return &**this; }

 private:
  const BlockMatrix<Value>& matrix_;
  BlockMatrix<Value> copy_;
};

}  // namespace kola::detail
