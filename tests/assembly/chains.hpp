// Long chains of constraints, whose solutions are known in closed form.
#pragma once

#include <cmath>
#include <numeric>
#include <random>

#include "support/constraints.hpp"

namespace kola::test {

/// The unknown at each place along a chain: ascending, descending and shuffled.
inline std::vector<std::vector<int>> chain_numberings(int size) {
  std::vector<int> ascending(size);
  std::iota(ascending.begin(), ascending.end(), 0);
  std::vector<int> shuffled = ascending;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));
  return {ascending, {ascending.rbegin(), ascending.rend()}, shuffled};
}

/// xᵢ = (xᵢ₊₁ + xᵢ₊₂)/2 + 3/2, which leaves the last two places free.
inline ConstraintList averaging_chain(const std::vector<int>& unknown) {
  ConstraintList list;
  for (std::size_t i = 0; i + 2 < unknown.size(); ++i)
    list.add(unknown[i], {{unknown[i + 1], 0.5}, {unknown[i + 2], 0.5}}, 1.5);
  return list;
}

/// One of its solutions: k + (−1/2)ᵏ at k places from the end.
inline Numbers averaging_solution(const std::vector<int>& unknown) {
  Numbers x(unknown.size());
  for (std::size_t k = 0; k < x.size(); ++k) x[unknown[x.size() - 1 - k]] = k + std::pow(-0.5, k);
  return x;
}

/// `x` with zeros for the constrained unknowns.
inline Numbers free_part(Numbers x, const ConstraintList& list) {
  for (const int unknown : list.constrained) x[unknown] = 0;
  return x;
}

}  // namespace kola::test
