#pragma once

#include <vector>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Solves the normal equations, whose rows are `stride` apart, by elimination in the given order. An unknown whose
/// vector depends on earlier ones, to within this share of its squared norm, stays zero.
template <class Number>
std::vector<Number> solve_normal_equations(const std::vector<Number>& gram, int stride, std::vector<Number> rhs,
                                           const std::vector<int>& order, double dependent) {
  std::vector<Number> reduced = gram;
  const auto at = [&](int row, int column) -> Number& { return reduced[row * stride + column]; };
  std::vector<int> pivots;
  for (auto k = order.begin(); k != order.end(); ++k) {
    if (!(real_part(at(*k, *k)) > dependent * real_part(gram[*k * stride + *k]))) continue;
    pivots.push_back(*k);
    for (auto i = k + 1; i != order.end(); ++i) {
      const Number factor = at(*i, *k) / real_part(at(*k, *k));
      for (auto j = k + 1; j != order.end(); ++j) at(*i, *j) -= factor * at(*k, *j);
      rhs[*i] -= factor * rhs[*k];
    }
  }
  std::vector<Number> solution(order.size());
  for (auto k = pivots.rbegin(); k != pivots.rend(); ++k) {
    for (auto j = pivots.rbegin(); j != k; ++j) rhs[*k] -= at(*k, *j) * solution[*j];
    solution[*k] = rhs[*k] / real_part(at(*k, *k));
  }
  return solution;
}

}  // namespace kola::detail
