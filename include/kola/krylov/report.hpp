#pragma once

#include <cstddef>
#include <iosfwd>
#include <kola/base/index.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kola {

enum class Status {
  converged,        ///< The recomputed residual meets the tolerance.
  iteration_limit,  ///< x is the last iterate, or the best one if it was the time that ran out.
  stagnated,        ///< More iterations no longer lower the recomputed residual.
  breakdown,        ///< The method would divide by zero, or diverges, and restarting did not help; or MINRES reached a
                    ///< least-squares solution.
  indefinite,       ///< CG found the matrix or the preconditioner not definite, or MINRES the latter.
  not_finite,       ///< An operator returned NaN or infinity, or the iteration overflowed.
};

/// Why a solve did not converge.
enum class Cause {
  none,        ///< It converged.
  singular,    ///< The system has no solution, to working precision.
  rounding,    ///< The residual is down to the rounding of A x, and that is above the tolerance.
  diverged,    ///< The residual grew, and stayed far above its start.
  slow,        ///< The residual fell too slowly for the iterations or the patience allowed.
  time_limit,  ///< Control::time_limit passed.
  unknown,
};

/// What becomes of a preconditioner when the values of its matrix change.
enum class Upkeep {
  keep,     ///< It stays as it is.
  refresh,  ///< Its numbers are redone.
  rebuild,  ///< It is set up anew.
};

/// The enumerator's name.
const char* to_string(Status status);
const char* to_string(Cause cause);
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

  /// `residual` over the reference norm. Both are those of the system that is left once its Dirichlet and penalty rows
  /// are solved.
  double relative_residual = 0;

  /// The same, of the initial guess.
  double initial_relative_residual = 0;

  /// Relative residuals before the first iteration and after each, if Control::history asks for them.
  /// The first and the last are recomputed; those between are the method's estimates.
  std::vector<double> history;

  /// The most that Solver did to its preconditioner in this call. That time counts as setup.
  Upkeep upkeep = Upkeep::keep;

  /// Of the last setup or refresh, and of the fallbacks since. Only Solver and solve() measure it.
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::size_t peak_bytes = 0;  ///< Context::peak_bytes() after the solve.

  std::string solver;          ///< "cg", "gmres", …
  std::string preconditioner;  ///< "none", "ic", …, or "user" for a caller's operator.

  /// Sentences on what `auto` chose and why, and what was repaired. After a failure, the last says what to try.
  std::vector<std::string> notes;

  Cause cause = Cause::none;

  /// With the cause `singular`: the row in which the free motion is largest, or an empty one. The solver's
  /// free_motion() is the whole vector.
  std::optional<GlobalIndex> free_row;

  /// @cond INTERNAL
  /// For each note that names a row, its wording with rows counted from 1.
  std::map<std::string, std::string> notes_from_one;
  /// @endcond

  bool converged() const { return status == Status::converged; }

  /// A copy whose notes and `free_row` count rows from 1, as Matrix Market and Fortran do.
  [[nodiscard]] Report one_based() const;
};

#undef KOLA_NODISCARD_TYPE

/// Writes a summary of a few lines.
std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace kola
