#include "solver/descriptors.hpp"

#include <algorithm>

namespace kola::detail {
namespace {

/// `path` leads from a preconditioner down to its part `kind`.
void refuse_cycles(PreconditionerKind kind, const InnerPreconditioners& inner, std::vector<PreconditionerKind> path) {
  path.push_back(kind);
  for (const InnerOption& option : properties_of(kind).inner) {
    const PreconditionerKind part = inner.*option.choice;
    if (part == PreconditionerKind::automatic) continue;
    if (std::find(path.begin(), path.end(), part) != path.end())
      throw OptionError("option ", option.key, " cannot be ", properties_of(part).key,
                        ", which would then contain itself.");
    refuse_cycles(part, inner, path);
  }
}

}  // namespace

const std::vector<std::pair<PreconditionerKind, Properties>>& all_properties() {
  static const auto table = [] {
    std::vector<std::pair<PreconditionerKind, Properties>> rows;
    for_each_descriptor(
        [&](PreconditionerKind kind, auto descriptor) { rows.emplace_back(kind, decltype(descriptor)::properties()); });
    return rows;
  }();
  return table;
}

const Properties& properties_of(PreconditionerKind kind) {
  for (const auto& [own, properties] : all_properties())
    if (own == kind) return properties;
  throw OptionError("there is no preconditioner of kind ", static_cast<int>(kind), ".");
}

Symmetry symmetry_of(PreconditionerKind kind, const InnerPreconditioners& inner) {
  for (const InnerOption& option : properties_of(kind).inner) {
    if (inner.*option.choice == PreconditionerKind::automatic) continue;
    const Symmetry of_part = symmetry_of(inner.*option.choice, inner);
    if (of_part == Symmetry::never || of_part == Symmetry::for_minres) return Symmetry::never;
  }
  return properties_of(kind).symmetry;
}

void check_nesting(const InnerPreconditioners& inner) {
  for (const auto& row : all_properties()) refuse_cycles(row.first, inner, {});
}

}  // namespace kola::detail
