#pragma once

#include <functional>

#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {

/// The Galerkin product R (A P), where R has the pattern of Pᵀ. Between uses it keeps the row lengths of AP.
template <class Value>
class GalerkinProduct {
 public:
  explicit GalerkinProduct(const Context& context) : ap_(context) {}

  /// Makes `coarse` R A P, unless AP would have more than `most_fill` entries for each of A's. `after_reading_a` may
  /// free A's values. Collective; waits for the context.
  bool compute(
      BlockMatrix<Value>& coarse, const BlockMatrix<Value>& r, const BlockMatrix<Value>& a, const BlockMatrix<Value>& p,
      double most_fill = HUGE_VAL, const std::function<void()>& after_reading_a = [] {}) {
    Selection selection;
    selection.for_galerkin = true;
    selection.most_fill = most_fill;
    multiply<Value>(ap_, a, a.values.data(), p, selection, RowOrder::any);
    if (!ap_.is_counted()) return false;
    after_reading_a();
    const GhostedRows<Value> rows_of_ap(ap_, r);
    if (rows_of_ap.is_copy()) ap_.release_entries();
    multiply<Value>(coarse, r, r.values.data(), rows_of_ap);
    ap_.release_entries();
    return true;
  }

  Offset entries_of_ap() const { return ap_.graph.entries; }
  std::size_t bytes() const { return ap_.bytes(); }

 private:
  BlockMatrix<Value> ap_;
};

}  // namespace kola::detail
