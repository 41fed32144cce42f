#pragma once

#include "base/work.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// A last level with more rows than this goes to the sparse direct solve.
inline constexpr int most_dense_rows = 1000;

/// The exact solve on a last level, which lies on one rank and may be singular. All but bytes() is collective.
template <class Value>
class CoarsestSolver {
 public:
  virtual ~CoarsestSolver() = default;

  /// Returns how many directions it leaves out because the matrix vanishes in them. See vanishing_energy for the
  /// masses.
  virtual int load(const BlockMatrix<Value>& matrix, const double* masses) = 0;

  /// Takes in what load() left out, as far as it is a thousand times fainter. Returns how many directions that adds.
  virtual int admit_faint_directions() { return 0; }

  /// For `width` interleaved vectors.
  virtual void solve(Value* x, const Value* b, int width) = 0;

  virtual std::size_t bytes() const = 0;
  virtual Work work() { return {}; }
};

/// Multiplies by a generalised inverse.
template <class Value>
std::unique_ptr<CoarsestSolver<Value>> make_dense_coarsest(const Context& context);

/// Factorises, with the diagonal raised until no direction vanishes.
template <class Value>
std::unique_ptr<CoarsestSolver<Value>> make_sparse_coarsest();

}  // namespace kola::detail
