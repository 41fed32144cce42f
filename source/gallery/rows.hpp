// Turns a description of single rows into one part of a problem.
#pragma once

#include <functional>
#include <kola/gallery/gallery.hpp>
#include <utility>
#include <vector>

namespace kola::gallery {

/// The size of a whole problem, in floating point so that no request overflows before it is refused.
struct Extent {
  double nodes;
  double entries;
  int block_size = 1;
};

/// The part's share of the rows, with b = 1 and no entries yet. @throws InputError if it cannot fit.
Problem share_rows(const Extent& extent, Part part);

/// Columns and values, in any order.
using Row = std::vector<std::pair<Index, double>>;

/// Fills in the matrix, on all threads. Both functions take a global row, and `append` adds as many entries
/// as `length` says. Knowing the lengths first lets each thread write straight to the final arrays.
void fill_rows(Problem& problem, const std::function<int(Index)>& length,
               const std::function<void(Index, Row&)>& append);

/// Replaces b by `value` of each global row.
void fill_rhs(Problem& problem, const std::function<double(Index)>& value);

}  // namespace kola::gallery
