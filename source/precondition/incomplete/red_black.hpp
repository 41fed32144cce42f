#pragma once

#include <memory>

#include "operator/approximate_inverse.hpp"
#include "operator/matrix.hpp"
#include "precondition/incomplete/factor_pattern.hpp"

namespace kola::detail {

/// In an order of two stages, A = [D E; F G] has diagonal D and G. Its IC(0) or ILU(0) eliminates the first stage
/// exactly, and is Jacobi's method on what is left, S = G − F D⁻¹E (Reid, SINUM 9, 1972). Iterating on S takes the same
/// steps with vectors of half the length, and reads the matrix once in place of twice.
template <class Scalar>
class RedBlack : public Reduction<Scalar> {
 public:
  /// For one rank and scalar nodes. The pattern must outlive it.
  static std::unique_ptr<RedBlack> make(const Context& context, const FactorPattern& pattern);

  /// Takes the matrix's current values, whose diagonal has no zero, unless it has them.
  virtual void load(Matrix<Scalar>& matrix) = 0;

  /// Where the factorisation puts the inverse pivots of the second stage.
  virtual Scalar* inverse_pivots() = 0;
};

}  // namespace kola::detail
