// Truncation of an interpolation (De Sterck et al., NLAA 15, 2008): each row keeps its largest entries, scaled so that
// Σⱼ pᵢⱼ stays as it was.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Gives `truncated` the places of the largest `most` entries in each row of a scalar matrix.
template <class Value>
void choose_largest(BlockMatrix<Value>& truncated, const BlockMatrix<Value>& whole, int most) {
  const BlockRows<Value> rows = whole.rows();
  truncated.shape_like(whole);
  Offset* offsets = truncated.start_counting();
  for_each(
      whole.context(), "kola::AMG::count_largest", rows.rows,
      KOLA_LAMBDA(Index row) { offsets[row] = smaller<Offset>(rows.length(row), most); });
  truncated.take_counts();
  truncated.allocate_entries();
  Index* columns = truncated.columns.data();
  for_each_team(
      whole.context(), "kola::AMG::choose_largest", rows.rows, lanes_for(whole.mean_length()),
      KOLA_LAMBDA(const Team& team, Index row) {
        const Offset end = rows.end(row);
        const auto size = [&](Offset k) {  // a NaN would leave the entries without an order
          return is_finite(rows.values[k]) ? static_cast<RealOf<Value>>(magnitude(rows.values[k])) : 0;
        };
        Offset filled = offsets[row];
        for (Offset first = rows.begin(row); first < end; first += team.size) {
          const Offset k = first + team.lane;
          int larger_ones = k < end ? 0 : most;
          for (Offset l = rows.begin(row); l < end && larger_ones < most && rows.length(row) > most; ++l)
            larger_ones += (l < k ? size(l) >= size(k) : size(l) > size(k)) ? 1 : 0;
          const Tally taken = team.tally(larger_ones < most);
          if (larger_ones < most) columns[filled + taken.before] = rows.columns[k];
          filled += taken.total;
        }
      });
}

/// Copies the values at the places that `truncated` has, scaled to keep each row's sum.
template <class Value>
void keep_row_sums(const BlockMatrix<Value>& truncated, const BlockMatrix<Value>& whole) {
  const BlockRows<Value> from = whole.rows();
  const BlockRows<Value> to = truncated.rows();
  for_each(
      whole.context(), "kola::AMG::keep_row_sums", from.rows, KOLA_LAMBDA(Index row) {
        Value all = 0;
        Value kept = 0;
        for (Offset k = from.begin(row), place = to.begin(row); k < from.end(row); ++k) {
          all += from.values[k];
          if (place < to.end(row) && to.columns[place] == from.columns[k]) kept += to.values[place++] = from.values[k];
        }
        if (real_part(conjugate(kept) * all) <= 0) return;
        for (Offset place = to.begin(row); place < to.end(row); ++place) to.values[place] *= all / kept;
      });
}

}  // namespace kola::detail
