#include "solver/options.hpp"

#include <algorithm>
#include <iterator>

#include "krylov/options.hpp"
#include "solver/descriptors.hpp"

namespace kola {

using namespace detail;

Domain<SolverKind> detail::solver_kinds() {
  return choices<SolverKind>({{"auto", SolverKind::automatic},
                              {"cg", SolverKind::cg},
                              {"gmres", SolverKind::gmres},
                              {"fgmres", SolverKind::fgmres},
                              {"bicgstab", SolverKind::bicgstab},
                              {"minres", SolverKind::minres},
                              {"direct", SolverKind::direct}});
}

OptionList list_options(Options& options) {
  std::vector<std::pair<std::string, PreconditionerKind>> kinds = {{"auto", PreconditionerKind::automatic}};
  for (const auto& [kind, properties] : all_properties()) kinds.emplace_back(properties.key, kind);
  const auto preconditioners = choices(kinds);
  const auto upkeeps =
      choices<Upkeep>({{"keep", Upkeep::keep}, {"refresh", Upkeep::refresh}, {"rebuild", Upkeep::rebuild}});
  OptionList all = {
      {"solver", options.solver, solver_kinds(), "The method"},
      {"preconditioner", options.preconditioner, preconditioners, "The preconditioner"},
      {"precision", options.precision, precisions(), "What preconditioners store; auto is float from 100,000 entries"},
      {"upkeep", options.upkeep, or_auto(upkeeps), "What a solve does to the preconditioner on finding new values"},
      {"equilibrate", options.equilibrate, or_auto(booleans()), "Scales rows and columns first; auto is true for ilut"},
      {"matching", options.matching, or_auto(booleans()),
       "Moves large entries onto the diagonal first; auto is true for ilut"},
      {"reorder", options.reorder, or_auto(booleans()),
       "Renumbers by reverse Cuthill-McKee first; auto is true for ilut"},
      {"auto.direct", options.auto_direct, booleans(), "Whether auto may take the direct solve"},
      {"matrix.backend", options.matrix_backend, or_auto(backends()),
       "Who multiplies; auto leaves the matrix as it is"},
  };
  const auto append = [&all](OptionList part) { std::move(part.begin(), part.end(), std::back_inserter(all)); };
  append(list_options(options.control));
  append(list_options(options.cg));
  append(list_options(options.gmres));
  for (const auto& [kind, properties] : all_properties()) {
    if (properties.options != nullptr) append(properties.options(options));
    for (const InnerOption& inner : properties.inner)
      all.emplace_back(inner.key, options.inner.*inner.choice, preconditioners, inner.description);
  }
  return all;
}

Option detail::find_option(Options& options, std::string_view key) {
  constexpr std::size_t longest_key = 200;  // bounds the depth of nesting
  if (key.size() > longest_key) throw OptionError("the key of an option has ", longest_key, " characters at most.");
  const std::optional<BlockKey> parts = BlockKey::of(key);
  if (!parts) return find_option(list_options(options), key);
  const auto own = std::make_shared<Options>(options_of_block(options, parts->block));
  Option option = find_option(*own, parts->inner);
  option.key = key;
  option.get = [own, get = option.get] { return get(); };
  option.set = [&options, inner = option](std::string_view text) {
    inner.set(text);
    options.split.of_blocks[inner.key] = inner.get();
  };
  return option;
}

std::vector<std::string> detail::keys_of(const Options& options) {
  std::vector<std::string> keys;
  for (const OptionDescription& option : option_table()) keys.push_back(option.key);
  for (const auto& setting : options.split.of_blocks) keys.push_back(setting.first);
  return keys;
}

Options& Options::set(std::string_view key, std::string_view value) {
  find_option(*this, key).set(value);
  return *this;
}

std::string Options::get(std::string_view key) const {
  Options copy = *this;
  return find_option(copy, key).get();
}

std::vector<OptionDescription> option_table() {
  Options defaults;
  std::vector<OptionDescription> table;
  for (const Option& option : list_options(defaults))
    table.push_back({option.key, option.range, option.get(), option.description, option.is_integer});
  return table;
}

}  // namespace kola
