// What a direct solve costs, as Work counts it.
#pragma once

#include "graph/fill_estimate.hpp"

namespace kola::detail {

enum class DirectLibrary { eigen, mumps, cudss };

/// The Cholesky factor after a good ordering, from the sum of each rank's estimate_cholesky() for its own rows.
FactorSize well_ordered(FactorSize estimates, int ranks);

class DirectCost {
 public:
  /// For a matrix with so many entries, on so many ranks.
  DirectCost(DirectLibrary library, double entries, int ranks);

  /// What the library makes, given the real Cholesky factor of the pattern.
  FactorSize factors(FactorSize cholesky, bool is_symmetric, bool is_complex) const;

  /// Of the analysis, the factorisation and a refined solve. The dissection for cuDSS is left out, as whoever knows
  /// the factors has paid for it.
  double whole(const FactorSize& factors) const;

  /// The same with that dissection, if the fill is as small as on any mesh.
  double least() const;

  double factorization(const FactorSize& factors) const;
  double substitution(const FactorSize& factors) const;

 private:
  /// Of so many seconds, in which all ranks wait for one, or else share the work.
  double work_of(double seconds, bool is_shared) const;

  DirectLibrary library_;
  double entries_;
  int ranks_;
};

}  // namespace kola::detail
