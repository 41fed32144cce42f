#pragma once

#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {

struct RowStretch {
  Offset begin = 0;
  int length = 0;
};

/// The patterns of a product's two factors.
struct FactorGraphs {
  Graph left;
  Graph right;
  Selection selection;

  KOLA_DEVICE bool leaves_out(Index row) const { return selection.for_galerkin && right.length(row) == 0; }

  /// The row of the right factor that an entry of the left one weights; empty if it is not selected.
  KOLA_DEVICE RowStretch weighted_by(Offset entry) const {
    const bool is_selected = selection.marks == nullptr || (selection.marks[entry] & selection.wanted) != 0;
    if (on_gpu && !is_selected) return {};  // a CPU would lose more by the branch than it saves in reads
    const Index node = left.columns[entry];
    return {right.begin(node), static_cast<int>(right.length(node)) * static_cast<int>(is_selected)};
  }
};

/// The factors of a product whose blocks are all 1×1, with the passes that a CPU makes over them.
template <class Value>
struct ScalarFactors {
  FactorGraphs graphs;
  const Value* left;
  const Value* right;

  /// Counts and fills `product` in one pass, in room that a sample of its rows suggests. It stays uncounted if that
  /// room falls short, or would pass the selection's `most_fill` by far.
  bool try_one_pass(BlockMatrix<Value>& product, RowOrder order) const;

  /// For a product that is counted.
  void fill(BlockMatrix<Value>& product, RowOrder order) const;
};

}  // namespace kola::detail
