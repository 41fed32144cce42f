// What a direct solve costs, as Work counts it.
#pragma once

#include "graph/fill_estimate.hpp"

namespace kola::detail {

enum class DirectLibrary { eigen, mumps };

class DirectCost {
 public:
  /// For a matrix with so many entries, on so many ranks.
  DirectCost(DirectLibrary library, double entries, int ranks);

  /// The size of the factors, from the sum of each rank's estimate_cholesky() for its own rows.
  FactorSize forecast(FactorSize local_cholesky, bool is_symmetric, bool is_complex) const;

  /// Of the whole solve, if the fill is as small as on any mesh.
  double least() const;

  double analysis(const FactorSize& factors) const;

  double factorization(const FactorSize& factors) const;
  double substitution(const FactorSize& factors) const;

 private:
  /// Of so many seconds on the host, in which all ranks wait for one, or else share the work.
  double work_of(double seconds, bool is_shared) const;

  DirectLibrary library_;
  double entries_;
  int ranks_;
};

}  // namespace kola::detail
