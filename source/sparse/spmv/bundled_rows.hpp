#pragma once

#include <cstdint>
#include <optional>

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// A copy of a scalar matrix for a CPU's products (sliced ELLPACK; Kreutzer et al., SISC 36, 2014).
///
/// The rows of each window are sorted by length, and cut into bundles. A bundle stores its rows' first entries side by
/// side, then their second entries, and so on; such a set is a tier. So vector instructions take several rows at once,
/// and one loop ends for a whole bundle, where a processor would mispredict the end of each row.
template <class Value>
class BundledRows {
 public:
  /// Empty if the rows are so uneven that padding them would cost more than it gains.
  static std::optional<BundledRows> of(const Context& context, const BlockRows<Value>& matrix);

  /// Calls store(row, sum) for each row of the product with `x`. It is compiled for the stores of stores.hpp.
  template <class Store>
  void multiply(const char* label, const Value* x, const Store& store) const;

  /// Writes the values back to the matrix that they came from.
  void unpack(const BlockRows<Value>& matrix) const;

  std::size_t bytes() const { return windows_.size() * sizeof(Window) + tiers_.size() * sizeof(Tier); }

 private:
  static constexpr int lanes = 8;
  static constexpr int bundles = 8;
  static constexpr int height = bundles * lanes;

  /// A row that has ended is padded with zeros, in a column that its window reads anyway.
  struct Tier {
    Index columns[lanes];
    Value values[lanes];
  };

  struct Window {
    std::size_t first_tier;
    Offset lengths[bundles];
    std::uint8_t places[height];  ///< Of each row, once the longest come first.
  };

  BundledRows(const Context& context, Index rows);

  /// Calls work(window, its first row, the number of its rows).
  template <class Work>
  void for_each_window(const char* label, const Work& work) const;

  static void sort_rows(Window& window, const Graph& graph, Index first, int count);
  void fill(const Window& window, const BlockRows<Value>& matrix, Index first, int count) const;

  Context context_;
  Index rows_;
  Array<Window> windows_;
  Array<Tier> tiers_;
};

}  // namespace kola::detail
