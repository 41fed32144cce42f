#pragma once

#include <kola/algebra/matrix_options.hpp>
#include <optional>

namespace kola {

/// How a preconditioner stores its factors. The Krylov method always runs in the matrix's own scalar.
enum class Precision {
  automatic,  ///< `single` from 100,000 matrix entries up, where bytes decide the speed.
  single,     ///< `float`, after scaling into its range.
  full,       ///< The matrix's own scalar.
};

/// The order in which an incomplete factorisation eliminates the unknowns.
enum class Ordering {
  automatic,    ///< `multicolour` on a GPU or several threads, `natural` on one thread, with sweeps or with cuSPARSE.
  multicolour,  ///< More iterations, but each runs in a few parallel steps.
  natural,      ///< The matrix's own numbering.
};

struct JacobiOptions {
  /// Inverts diagonal blocks of this size, up to 8; with std::nullopt, the matrix's own node blocks. In a Solver, it
  /// also governs the Jacobi within Chebyshev.
  std::optional<int> block_size = 1;
};

struct ChebyshevOptions {
  /// Applications of the inner preconditioner. An odd degree stays definite if the estimate is too low.
  int degree = 3;

  /// The polynomial damps eigenvalues from the largest down to the largest over this.
  double smoothing_range = 30;

  /// A positive bound on the eigenvalues of the inner-preconditioned matrix. Unset, it is estimated.
  std::optional<double> max_eigenvalue = std::nullopt;
};

struct FactorizationOptions {
  Ordering ordering = Ordering::automatic;
  Precision precision = Precision::automatic;

  /// cuSPARSE takes the natural ordering only, and always stores full precision.
  Backend backend = Backend::kola;

  /// Factorises A + shift × diag(A). The shift grows from here if a pivot fails.
  double shift = 0;

  /// On several ranks, each factorises its own rows and this many layers of its neighbours'. Zero is block
  /// Jacobi; more is additive Schwarz, which for ILU keeps only each rank's own part of the result.
  int overlap = 0;

  /// The k of IC(k) and ILU(k): fill that is up to this many eliminations away from an entry of A + Aᵀ is kept.
  int level = 0;

  /// Jacobi sweeps in place of each exact triangular solve, or zero. They are fully parallel in any order.
  int sweeps = 0;
};

struct ILUTOptions {
  /// Smaller entries are dropped, once the matrix is scaled to a diagonal of size 1.
  double drop_tolerance = 1e-4;

  /// The factors keep the matrix's entries, and their own largest up to this many times as many.
  double fill = 5;

  /// As in FactorizationOptions.
  Precision precision = Precision::automatic;
  int overlap = 0;
  int sweeps = 0;
};

struct DirectOptions {
  /// A larger matrix is refused, and `auto` goes without the direct solve. By default, only memory limits it.
  int max_rows = 2147483647;
};

}  // namespace kola
