#pragma once

#include <cstdint>

#include "sparse/ghost_rows.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {

/// The entries of a product's left factor that take part.
struct Selection {
  const std::uint8_t* marks = nullptr;  ///< One for each entry. Null selects all.
  unsigned wanted = 0;                  ///< The bit that a mark must have.

  /// Leaves out the rows that are empty in the right factor P, since no row of PᴴAP reads them.
  bool for_galerkin = false;

  /// The most entries that the product may have for each of the left factor's, over all ranks.
  double most_fill = HUGE_VAL;
};

/// Makes `product` left × right, where the left factor is a pattern with these values. If it has been that before,
/// with the same patterns and selection, its rows are not counted again. It is left uncounted if it would pass
/// the selection's `most_fill`. Collective; waits for the context.
template <class Value>
void multiply(BlockMatrix<Value>& product, const BlockPattern& left, const Value* left_values,
              const GhostedRows<Value>& right, const Selection& selection = {}, RowOrder order = RowOrder::sorted);

template <class Value>
void multiply(BlockMatrix<Value>& product, const BlockPattern& left, const Value* left_values,
              const BlockMatrix<Value>& right, const Selection& selection = {}, RowOrder order = RowOrder::sorted) {
  multiply<Value>(product, left, left_values, GhostedRows<Value>(right, left), selection, order);
}

}  // namespace kola::detail
