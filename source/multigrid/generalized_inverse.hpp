#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Inverts a small dense matrix on the host, leaving out the directions in which it vanishes. The result solves
/// every consistent system, and is Hermitian and semidefinite if the matrix is.
///
/// It exchanges one x and one y at a time in the table of y = A x (Gauss-Jordan). A pivot's column then shows the
/// vector whose energy the pivot is. So the rank is decided by that vector's Rayleigh quotient, which stays near an
/// eigenvalue where the bare pivot would grow with the order.
template <class Number>
class GeneralizedInverse {
 public:
  /// `matrix` is by rows. Quotients up to `threshold` vanish.
  GeneralizedInverse(std::vector<Number> matrix, int order, double threshold)
      : order_(order), table_(std::move(matrix)), rows_(order), columns_(order) {
    std::iota(rows_.begin(), rows_.end(), 0);
    std::iota(columns_.begin(), columns_.end(), 0);
    admit(threshold);
  }

  /// Takes in those of the directions left out whose quotients pass a lower threshold.
  void admit(double threshold) {
    for (int end = order_; rank_ < end;) {
      bring_pivot_forward(end);
      if (pivot_quotient() > threshold) {
        exchange();
      } else {
        --end;
        swap_places(end, end);
      }
    }
  }

  int rank() const { return rank_; }

  /// By rows.
  std::vector<Number> entries() const {
    std::vector<Number> inverse(table_.size(), Number(0));
    for (int i = 0; i < rank_; ++i)
      for (int j = 0; j < rank_; ++j) inverse[columns_[i] * order_ + rows_[j]] = table_[i * order_ + j];
    return inverse;
  }

 private:
  Number& at(int i, int j) { return table_[i * order_ + j]; }

  /// Prefers the diagonal, which keeps a Hermitian matrix so.
  void bring_pivot_forward(int end) {
    int best = rank_;
    for (int i = rank_; i < end; ++i)
      if (squared_magnitude(at(i, i)) > squared_magnitude(at(best, best))) best = i;
    int row = best;
    int column = best;
    double most = 4 * squared_magnitude(at(best, best));
    for (int i = rank_; i < end; ++i) {
      const Number* entries = &at(i, 0);
      for (int j = rank_; j < end; ++j)
        if (squared_magnitude(entries[j]) > most) most = squared_magnitude(at(row = i, column = j));
    }
    swap_places(row, column);
  }

  /// Trades the next pivot's row and column for these.
  void swap_places(int row, int column) {
    for (int k = 0; k < order_; ++k) std::swap(at(rank_, k), at(row, k));
    for (int k = 0; k < order_; ++k) std::swap(at(k, rank_), at(k, column));
    std::swap(rows_[rank_], rows_[row]);
    std::swap(columns_[rank_], columns_[column]);
  }

  double pivot_quotient() {
    double right = 1;
    double left = 1;
    for (int k = 0; k < rank_; ++k) {
      right += squared_magnitude(at(k, rank_));
      left += squared_magnitude(at(rank_, k));
    }
    return magnitude(at(rank_, rank_)) / std::sqrt(left * right);
  }

  void exchange() {
    const int p = rank_++;
    const Number inverse = Number(1) / std::exchange(at(p, p), Number(-1));
    Number* pivot_row = &at(p, 0);
    for (int j = 0; j < order_; ++j) pivot_row[j] *= -inverse;
    for (int i = 0; i < order_; ++i) {
      if (i == p) continue;
      Number* row = &at(i, 0);
      const Number factor = std::exchange(row[p], Number(0));
      for (int j = 0; j < order_; ++j) row[j] += factor * pivot_row[j];
    }
  }

  int order_;
  int rank_ = 0;
  std::vector<Number> table_;
  std::vector<int> rows_;
  std::vector<int> columns_;
};

}  // namespace kola::detail
