// The Krylov methods for a Panel. Each column runs a recurrence of its own, and they share only the passes over the
// matrices. So columns that are zero, equal or dependent cannot break one another, as they would in a true block
// method.
#pragma once

#include <kola/solver/options.hpp>

#include "krylov/panel_progress.hpp"
#include "operator/operator.hpp"

namespace kola::detail {

struct PanelMethod {
  SolverKind kind;  ///< All but CG, MINRES and BiCGStab stand for flexible GMRES.
  int restart = 30;

  /// The most panels that it holds at once.
  int panels() const {
    return kind == SolverKind::cg || kind == SolverKind::minres || kind == SolverKind::bicgstab ? 9 : 2 * restart + 4;
  }
};

/// Returns e for A e = r, in the columns that the `progress` has started with the norms of r. It overwrites r. Both
/// operators must be prepared. Collective.
template <class Scalar>
Panel<Scalar> solve_panel(const PanelMethod& method, Operator<Scalar>& matrix, Operator<Scalar>& preconditioner,
                          const Panel<Scalar>& r, PanelProgress& progress);

}  // namespace kola::detail
