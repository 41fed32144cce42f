#pragma once

#include <kola/precondition/options.hpp>

#include "algebra/ordering.hpp"
#include "algebra/pattern.hpp"

namespace kola::detail {

/// The symbolic part of a factorisation without fill, over the node graph of A + Aᵀ.
///
/// Rows of both triangles are numbered by position in the order of elimination. Their columns stay node
/// numbers, so they remain sorted as the matrix has them, and nothing needs sorting again.
struct FactorPattern {
  FactorPattern(const Pattern& pattern, Ordering ordering);

  StagedOrder order;
  GraphArrays lower;      ///< Each node's neighbours that are eliminated before it.
  GraphArrays upper;      ///< Those that are eliminated after it.
  Array<Offset> mirrors;  ///< For each entry of `lower`, its transposed place in `upper`.
};

}  // namespace kola::detail
