// The automatic choice: what to try first, and what after a failure. It knows no kernels.
#pragma once

#include <kola/base/error.hpp>
#include <kola/base/index.hpp>
#include <kola/krylov/report.hpp>
#include <kola/solver/options.hpp>
#include <optional>
#include <string>
#include <vector>

namespace kola::detail {

/// What the choice looks at.
struct MatrixTraits {
  GlobalIndex rows = 0;
  GlobalIndex entries = 0;
  bool has_zero_diagonal = false;
  bool is_hermitian = false;
  bool is_complex_symmetric = false;  ///< And not Hermitian.
  bool may_be_definite = false;       ///< Hermitian, with a diagonal of one sign.
  bool has_two_fields = false;        ///< As a saddle point has.
  bool has_near_nullspace = false;

  /// Shares of the rows, as RowSumFacts counts them.
  double with_nonzero_row_sum = 1;
  double far_from_diagonal_dominance = 0;
};

inline bool needs_hermitian(SolverKind solver) { return solver == SolverKind::cg || solver == SolverKind::minres; }

/// A method and a preconditioner, neither of them `automatic`.
struct Plan {
  SolverKind solver = SolverKind::cg;
  PreconditionerKind preconditioner = PreconditionerKind::none;
  bool is_generous = false;  ///< Whether ILUT keeps far more than the options say.
  bool equilibrates = false;
  bool full_precision = false;

  /// As in Control, where that sets none.
  int patience = 0;

  /// Whether it is tried only as it may be fast. Its failure then says nothing about its precision.
  bool is_tentative = false;

  Wordings reason;  ///< For the report. Empty if the user chose everything.

  /// Whether both are the same rung of a Ladder, whatever their precision.
  bool operator==(const Plan& other) const;

  /// The options with this plan's choices, and with those of `auto` that follow from them.
  Options apply_to(Options options) const;
};

/// The plans for one matrix, from the likely fastest to the sturdiest. None replaces what the user named.
class Ladder {
 public:
  Ladder() = default;
  Ladder(const Options& options, const MatrixTraits& traits);

  const Plan& first() const { return plans_.front(); }

  /// For when the preconditioner of `failed` cannot be set up.
  std::optional<Plan> after_setup_error(const Plan& failed, const Wordings& message) const;

  /// `was_narrowed` says whether its preconditioner was `float`.
  std::optional<Plan> after_failure(const Plan& failed, const Report& report, bool was_narrowed) const;

 private:
  bool ends_with_direct() const { return plans_.back().solver == SolverKind::direct; }
  void limit_early_attempts(const MatrixTraits& traits, bool chooses_preconditioner);
  std::vector<Plan>::const_iterator after(const Plan& plan) const;

  std::vector<Plan> plans_;
  std::optional<Plan> spare_;  ///< For when no other can be set up.
};

}  // namespace kola::detail
