#pragma once

#include <kola/block/options.hpp>
#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>
#include <kola/multigrid/options.hpp>
#include <kola/precondition/options.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kola {

enum class SolverKind { automatic, cg, gmres, fgmres, bicgstab, minres, direct };
enum class PreconditionerKind {
  automatic,
  none,
  jacobi,
  chebyshev,
  ic,
  ilu,
  ilut,
  amg,
  schur,
  lu,
  auxiliary,
  constraints,
  split
};

/// The inner methods of composite preconditioners. One that is named takes its own members of Options, and none may
/// contain itself.
struct InnerPreconditioners {
  PreconditionerKind chebyshev = PreconditionerKind::automatic;        ///< `automatic` is Jacobi.
  PreconditionerKind schur_first = PreconditionerKind::automatic;      ///< Of the first field: multigrid.
  PreconditionerKind schur_mass = PreconditionerKind::automatic;       ///< Of the complement's mass term: mostly IC.
  PreconditionerKind schur_laplacian = PreconditionerKind::automatic;  ///< Of its Laplacian term: multigrid.
  PreconditionerKind constraints =
      PreconditionerKind::automatic;  ///< Of the matrix without them: what auto would take.
};

/// All that Solver can be told. Set members directly, or by the keys of option_table().
struct Options {
  SolverKind solver = SolverKind::automatic;
  PreconditionerKind preconditioner = PreconditionerKind::automatic;

  /// For every preconditioner whose own `precision` is `automatic`.
  Precision precision = Precision::automatic;

  /// What a solve does on finding that the matrix's values have changed since the last setup. Unset, it weighs the
  /// iterations that an old preconditioner wastes against the work of a setup.
  std::optional<Upkeep> upkeep;

  /// What happens to the matrix before its preconditioner is set up. x and the residual never show it. Unset, each is
  /// true for ILUT alone. The last two move rows within a rank only, and run on the host.
  std::optional<bool> equilibrate;  ///< Scales rows and columns until their largest entries are near 1.
  std::optional<bool> matching;     ///< Permutes rows to put large entries on the diagonal.
  std::optional<bool> reorder;      ///< Renumbers by reverse Cuthill-McKee.

  /// Whether `auto` may end with the direct solve.
  bool auto_direct = true;

  Control control;
  CGOptions cg;
  GMRESOptions gmres;
  JacobiOptions jacobi;
  ChebyshevOptions chebyshev;
  FactorizationOptions ic;
  FactorizationOptions ilu;
  ILUTOptions ilut;
  AMGOptions amg;
  SchurOptions schur;
  DirectOptions direct;

  /// If set, Solver passes it to the matrix's set_backend.
  std::optional<Backend> matrix_backend;

  InnerPreconditioners inner = {};
  SplitOptions split = {};

  /// Sets one option from text, as in `set("ic.ordering", "natural")`. Any key may follow `split.N.`, and then concerns
  /// block N of a field split.
  /// @throws OptionError, which suggests the nearest key or lists the valid values.
  Options& set(std::string_view key, std::string_view value);

  /// An option's value as text that `set` takes. @throws OptionError
  std::string get(std::string_view key) const;
};

struct OptionDescription {
  std::string key;
  std::string range;  ///< As in "auto|cg|gmres" or "1 to 1000".
  std::string default_value;
  std::string description;
  bool is_integer = false;  ///< Whether its numbers are whole ones.
};

/// Every option that has a key.
std::vector<OptionDescription> option_table();

}  // namespace kola
