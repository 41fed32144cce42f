#pragma once

#include <kola/precondition/options.hpp>
#include <memory>

#include "operator/inspection.hpp"
#include "precondition/incomplete/factor_pattern.hpp"

namespace kola::detail {

/// A pivot fails when cancellation has left no more than this share of its diagonal entry.
template <class Stored>
inline constexpr double pivot_tolerance = 16 * epsilon<Stored>;

/// How to apply factors.
struct Application {
  bool transposed = false;
  bool any_magnitude = false;  ///< Whether the argument may lie outside the range of `float`.
};

/// One back end's incomplete factors of a matrix with no zero on its diagonal. Its pattern must outlive them.
template <class Scalar>
class Factors {
 public:
  virtual ~Factors() = default;

  /// Factorises A + shift × diag(A). Returns a row whose pivot failed, if one did. Waits for the context.
  virtual First factorize(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, const DiagonalFacts& facts,
                          double shift) = 0;

  /// Must precede plain solves, or transposed ones, after each factorisation.
  virtual void prepare(bool transposed) = 0;

  /// z = M⁻¹r, and then the `dots`.
  virtual void solve(Scalar* z, const Scalar* r, const Dots<Scalar>& dots, Application how) = 0;

  /// For columns in the range of `float`. Only Kola's own factors have it, and without Jacobi sweeps.
  virtual void solve_panel(const Panel<Scalar>& /*z*/, const Panel<Scalar>& /*r*/) {}

  /// Null unless the factors have scalar nodes in two stages, and no fill or sweeps.
  virtual const FactorPattern* red_black_pattern() const { return nullptr; }

  /// For such factors, those of the second stage, by position.
  virtual void copy_inverse_pivots(Scalar* /*inverses*/) const {}
};

/// Makes factors that are stored as `Stored`. Hermitian ones need a diagonal of one sign.
template <class Scalar, class Stored>
class OwnFactors {
 public:
  static std::unique_ptr<Factors<Scalar>> make(const BlockPattern& pattern, const FactorRecipe& recipe);
};

/// Defined only if has_cusparse_factors.
template <class Scalar>
std::unique_ptr<Factors<Scalar>> make_cusparse_factors(const BlockPattern& pattern, bool hermitian);

}  // namespace kola::detail
