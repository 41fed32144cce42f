// How one level is coarsened, and in which blocks it is smoothed.
#pragma once

#include "multigrid/choices.hpp"
#include "multigrid/coarsening/groups.hpp"
#include "multigrid/coarsening/lines.hpp"
#include "multigrid/coarsening/low_order.hpp"

namespace kola::detail {

/// What a level inherits from the one above, or the finest from the user's matrix.
template <class Value>
struct LevelHints {
  const Modes<Wide<Value>>* modes;
  int element_size = 0;          ///< The consecutive rows of each discontinuous element, or zero.
  bool may_be_stretched = true;  ///< Coarsening makes elements no more stretched than they were.
  bool is_finest = true;
};

/// All is collective.
template <class Value>
struct LevelDesign {
  /// For a last level.
  LevelDesign() = default;

  LevelDesign(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, const LevelHints<Value>& hints,
              const MultigridChoices& choices) {
    StrengthRule rule = choices.strength(hints.is_finest);
    if (!choices.aggregates(hints.is_finest)) {
      transfer = make_classical_transfer(matrix, diagonal, rule, choices.options().interpolation_entries);
      return;
    }
    const auto label_by = [&](const auto& find) {
      labels = made_collectively(matrix.ranks(), find);
      has_labels = true;
    };
    if (hints.element_size > 0) {
      label_by([&] { return label_elements(matrix, hints.element_size); });
    } else if (hints.is_finest && choices.uses_modes() && (transfer = find_low_order_space(matrix, *hints.modes))) {
      label_by([&] { return label_indistinguishable(matrix); });
      may_be_stretched = true;
      return;
    } else if (hints.may_be_stretched && choices.smooths_blocks() && has_stretched_elements(matrix, diagonal)) {
      label_by([&] { return find_lines(matrix, diagonal); });
      may_be_stretched = rule.is_stretched = true;
    }
    rule.groups = labels.data();
    transfer = make_smoothed_aggregation(matrix, diagonal, *hints.modes, rule);
  }

  /// None if each would be one scalar.
  std::optional<BlockDiagonal<Value>> blocks(const BlockPattern& matrix) const {
    std::optional<Aggregates> groups;
    if (has_labels) {
      groups = made_collectively(matrix.ranks(), [&] { return blocks_of(matrix.context(), labels); });
      if (!on_any_rank(matrix.ranks(), groups->count < 0.97 * matrix.graph.rows)) groups.reset();
    }
    if (!groups && matrix.height == 1) return std::nullopt;
    return made_collectively(matrix.ranks(), [&] { return BlockDiagonal<Value>(matrix, std::move(groups)); });
  }

  OwnedTransfer<Value> transfer;
  bool has_labels = false;
  Array<Index> labels;            ///< Of the groups that are smoothed together.
  bool may_be_stretched = false;  ///< For the next level.
};

}  // namespace kola::detail
