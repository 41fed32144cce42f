#pragma once

#include "algebra/layout.hpp"
#include "precondition/factor_pattern.hpp"

namespace kola::detail {

/// Solves with (I + L)(I + U), or with its transpose, in place and a stage at a time.
template <class Stored>
class Sweeps {
 public:
  /// The pattern must outlive this.
  Sweeps(const Context& context, const FactorPattern& pattern, int node_size);

  /// Takes row-major blocks in the order of the pattern's upper triangle. A null `l` stands for Uᴴ.
  void load(const Stored* u, const Stored* l, bool transposed);

  /// `w` is numbered by position.
  void solve(Stored* w) const;

 private:
  Context context_;
  const FactorPattern& pattern_;
  int node_size_;
  Layout<Stored> lower_;
  Layout<Stored> upper_;
};

}  // namespace kola::detail
