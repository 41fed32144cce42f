#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace kola {

enum class Status {
  converged,        ///< The recomputed residual meets the tolerance.
  iteration_limit,  ///< x is the last iterate.
  stagnated,        ///< More iterations no longer lower the recomputed residual.
  breakdown,        ///< The method would divide by zero, or diverges, and restarting did not help; or MINRES reached a
                    ///< least-squares solution.
  indefinite,       ///< CG found the matrix or the preconditioner not definite, or MINRES the latter.
  not_finite,       ///< An operator returned NaN or infinity, or the iteration overflowed.
};

/// What becomes of a preconditioner when the values of its matrix change.
enum class Upkeep {
  keep,     ///< It stays as it is.
  refresh,  ///< Its numbers are redone.
  rebuild,  ///< It is set up anew.
};

/// The enumerator's name.
const char* to_string(Status status);
const char* to_string(Upkeep upkeep);

// nvcc warns at every assignment to a [[nodiscard]] type, so there the attribute is on the functions alone.
#ifdef __NVCC__
#define KOLA_NODISCARD_TYPE
#else
#define KOLA_NODISCARD_TYPE [[nodiscard]]
#endif

/// The outcome of one solve. Whatever the status, x is finite and `residual` is that of x.
struct KOLA_NODISCARD_TYPE Report {
  Status status = Status::iteration_limit;
  int iterations = 0;

  /// Whether the solve is `stagnated` only in that it gained too slowly for Control::patience.
  bool ran_out_of_patience = false;

  /// ‖b − Ax‖, recomputed. With a declared null space, b is without the part that no x can meet.
  double residual = 0;

  /// `residual` over the reference norm, or the same ratio without penalty rows if that is larger.
  double relative_residual = 0;

  /// The same, of the initial guess.
  double initial_relative_residual = 0;

  /// Relative residuals before the first iteration and after each, if Control::history asks for them.
  /// The first and the last are recomputed; those between are the method's estimates.
  std::vector<double> history;

  /// The most that Solver did to its preconditioner in this call. That time counts as setup.
  Upkeep upkeep = Upkeep::keep;

  double setup_seconds = 0;  ///< Of the last setup or refresh. Only Solver and solve() measure it.
  double solve_seconds = 0;
  std::size_t peak_bytes = 0;  ///< Context::peak_bytes() after the solve.

  std::string solver;          ///< "cg", "gmres", …
  std::string preconditioner;  ///< "none", "ic", …, or "user" for a caller's operator.

  /// Sentences on what `auto` chose and why, what was repaired, and what to try after a failure.
  std::vector<std::string> notes;

  bool converged() const { return status == Status::converged; }
};

#undef KOLA_NODISCARD_TYPE

/// Writes a summary of a few lines.
std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace kola
