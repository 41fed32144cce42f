// The methods that `auto` may choose for a matrix. It knows no kernels.
#pragma once

#include <kola/base/error.hpp>
#include <kola/base/index.hpp>
#include <kola/solver/options.hpp>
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
  bool has_dense_complement = false;  ///< Whether long rows would fill the Schur complement of those fields.
  bool has_constraints = false;       ///< Lagrange multipliers, other than a pressure.
  bool has_near_nullspace = false;
  bool has_auxiliary_spaces = false;  ///< Those of edge or face elements.
  bool has_low_order_space = false;   ///< Whether its basis is hierarchical or modal.

  /// Shares of the rows, as RowSumFacts counts them.
  double with_nonzero_row_sum = 1;
  double far_from_diagonal_dominance = 0;
  double with_both_signs = 0;
};

inline bool needs_hermitian(SolverKind solver) { return solver == SolverKind::cg || solver == SolverKind::minres; }

/// A method and a preconditioner, neither of them `automatic`.
struct Plan {
  SolverKind solver = SolverKind::cg;
  PreconditionerKind preconditioner = PreconditionerKind::none;
  bool is_generous = false;    ///< Whether ILUT keeps far more than the options say.
  bool restarts_late = false;  ///< Whether GMRES keeps far more vectors than by default.
  bool equilibrates = false;
  bool full_precision = false;

  /// As in Control, where that sets none.
  int patience = 0;

  /// Whether it is tried only as it may be fast. Its failure then says nothing about its precision.
  bool is_tentative = false;

  double setup_work = 0;  ///< What its setup is expected to take, as Work counts it.

  Wordings reason;  ///< For the report. Empty if the user chose everything.

  /// Whether both are the same rung of a Ladder, whatever their precision.
  bool operator==(const Plan& other) const;

  /// The options with this plan's choices, and with those of `auto` that follow from them.
  Options apply_to(Options options) const;
};

Plan plan_of(SolverKind solver, PreconditionerKind preconditioner);
Plan direct_plan();

/// The plans that the options leave open, from the likely fastest to the sturdiest. @throws OptionError
std::vector<Plan> plans_for(const Options& options, const MatrixTraits& traits);

bool suits_multigrid(const MatrixTraits& traits);
bool is_multilevel(const Plan& plan);

}  // namespace kola::detail
