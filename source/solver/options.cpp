#include "solver/options.hpp"

#include "block/options.hpp"
#include "krylov/options.hpp"
#include "multigrid/options.hpp"
#include "precondition/options.hpp"

namespace kola {

using namespace detail;

OptionList list_options(Options& options) {
  const auto solvers = choices<SolverKind>({{"auto", SolverKind::automatic},
                                            {"cg", SolverKind::cg},
                                            {"gmres", SolverKind::gmres},
                                            {"fgmres", SolverKind::fgmres},
                                            {"bicgstab", SolverKind::bicgstab},
                                            {"minres", SolverKind::minres},
                                            {"direct", SolverKind::direct}});
  const auto preconditioners = choices<PreconditionerKind>({{"auto", PreconditionerKind::automatic},
                                                            {"none", PreconditionerKind::none},
                                                            {"jacobi", PreconditionerKind::jacobi},
                                                            {"chebyshev", PreconditionerKind::chebyshev},
                                                            {"ic", PreconditionerKind::ic},
                                                            {"ilu", PreconditionerKind::ilu},
                                                            {"ilut", PreconditionerKind::ilut},
                                                            {"amg", PreconditionerKind::amg},
                                                            {"schur", PreconditionerKind::schur}});
  const auto upkeeps =
      choices<Upkeep>({{"keep", Upkeep::keep}, {"refresh", Upkeep::refresh}, {"rebuild", Upkeep::rebuild}});
  OptionList all = {
      {"solver", options.solver, solvers, "The method"},
      {"preconditioner", options.preconditioner, preconditioners, "The preconditioner"},
      {"precision", options.precision, precisions(), "What preconditioners store; auto is float from 100,000 entries"},
      {"upkeep", options.upkeep, or_auto(upkeeps), "What a solve does to the preconditioner on finding new values"},
      {"equilibrate", options.equilibrate, or_auto(booleans()), "Scales rows and columns first; auto is true for ilut"},
      {"matching", options.matching, or_auto(booleans()),
       "Moves large entries onto the diagonal first; auto is true for ilut"},
      {"reorder", options.reorder, or_auto(booleans()),
       "Renumbers by reverse Cuthill-McKee first; auto is true for ilut"},
      {"auto.direct", options.auto_direct, booleans(), "Whether auto may end with the direct solve"},
      {"matrix.backend", options.matrix_backend, or_auto(backends()),
       "Who multiplies; auto leaves the matrix as it is"},
  };
  for (const OptionList& part :
       {list_options(options.control), list_options(options.cg), list_options(options.gmres),
        list_options(options.jacobi), list_options(options.chebyshev), list_options(options.ic, "ic"),
        list_options(options.ilu, "ilu"), list_options(options.ilut), list_options(options.amg),
        list_options(options.schur), list_options(options.direct)})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

Options& Options::set(std::string_view key, std::string_view value) {
  find_option(list_options(*this), key).set(value);
  return *this;
}

std::string Options::get(std::string_view key) const {
  Options copy = *this;
  return find_option(list_options(copy), key).get();
}

std::vector<OptionDescription> option_table() {
  Options defaults;
  std::vector<OptionDescription> table;
  for (const Option& option : list_options(defaults))
    table.push_back({option.key, option.range, option.get(), option.description, option.is_integer});
  return table;
}

}  // namespace kola
