#pragma once

#include "precondition/incomplete/factor_pattern.hpp"
#include "sparse/spmv/layout.hpp"
#include "vector/panel.hpp"

namespace kola::detail {

/// Solves with (I + L)(I + U), or with its transpose, in place: a stage at a time, or approximately by Jacobi sweeps.
template <class Stored>
class Sweeps {
 public:
  /// The pattern must outlive this.
  Sweeps(const Context& context, const FactorPattern& pattern, int node_size, int jacobi_sweeps);

  /// Takes row-major blocks in the order of the pattern's upper triangle. A null `l` stands for Uᴴ.
  void load(const Stored* u, const Stored* l, bool transposed);

  /// `w` is numbered by position.
  void solve(Stored* w) const;

  /// A stage at a time, straight from the blocks that load() takes.
  void solve(const Panel<Stored>& w, const Stored* u, const Stored* l) const;

 private:
  Context context_;
  const FactorPattern& pattern_;
  int node_size_;
  int jacobi_sweeps_;
  Layout<Stored> lower_;
  Layout<Stored> upper_;
  Array<Stored> iterates_;  ///< Three, for Jacobi sweeps.
};

}  // namespace kola::detail
