#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// The exact solve on a last level, which lies on one rank and may be singular.
template <class Value>
class CoarsestSolver {
 public:
  /// Collective. See vanishing_energy for the masses.
  CoarsestSolver(const BlockMatrix<Value>& matrix, const double* masses);

  /// How many directions it leaves out because the matrix vanishes in them.
  int null_vectors() const { return null_vectors_; }
  std::size_t bytes() const { return inverse_.size() * sizeof(Wide<Value>); }

  void solve(Value* x, const Value* b) const;

 private:
  void invert(const BlockMatrix<Value>& matrix, const double* masses);

  Context context_;
  Index order_;
  int null_vectors_ = 0;
  Array<Wide<Value>> inverse_;  ///< Rounded to `float`, it could lose its definiteness.
};

}  // namespace kola::detail
