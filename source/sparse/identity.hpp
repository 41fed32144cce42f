#pragma once

#include "base/messages.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Gives `matrix` one entry in each row, whose column and value are not yet set. Collective, as is the next.
template <class Scalar>
void make_one_entry_a_row(BlockMatrix<Scalar>& matrix) {
  collectively(matrix.ranks(), [&] {
    fill<Offset>(matrix.context(), matrix.start_counting(), matrix.range.locally_owned_size(), 1);
    matrix.take_counts();
    matrix.allocate_entries();
  });
}

template <class Scalar>
BlockMatrix<Scalar> identity_on(const Partition& rows) {
  BlockMatrix<Scalar> identity(rows.context());
  identity.range = identity.domain = rows;
  make_one_entry_a_row(identity);
  Index* columns = identity.columns.data();
  Scalar* values = identity.values.data();
  for_each(
      rows.context(), "kola::Sparse::identity", rows.locally_owned_size(), KOLA_LAMBDA(Index row) {
        columns[row] = row;
        values[row] = 1;
      });
  return identity;
}

}  // namespace kola::detail
