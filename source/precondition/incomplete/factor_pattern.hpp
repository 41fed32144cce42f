#pragma once

#include <kola/precondition/options.hpp>

#include "graph/ordering.hpp"
#include "precondition/incomplete/fill.hpp"
#include "sparse/block_pattern.hpp"

namespace kola::detail {

/// What a factorisation keeps, and how it solves.
struct FactorRecipe {
  bool hermitian = false;
  Ordering ordering = Ordering::automatic;
  int level = 0;
  int sweeps = 0;
  std::optional<Edges> chosen;  ///< In place of a level.

  bool has_fill() const { return level > 0 || chosen; }
};

/// The symbolic part of a factorisation, over the node graph of A + Aᵀ and its fill.
///
/// Rows of both triangles are numbered by position in the order of elimination. Their columns stay node
/// numbers, so they remain sorted as the matrix has them, and nothing needs sorting again.
struct FactorPattern {
  FactorPattern(const BlockPattern& pattern, const FactorRecipe& recipe);

  StagedOrder order;
  GraphArrays lower;      ///< Each node's neighbours that are eliminated before it.
  GraphArrays upper;      ///< Those that are eliminated after it.
  Array<Offset> mirrors;  ///< For each entry of `lower`, its transposed place in `upper`.
};

}  // namespace kola::detail
