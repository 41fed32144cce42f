#pragma once

#include <vector>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Solves gram × y = rhs by Gaussian elimination in the given order. The rows of `gram` are `stride` apart. An unknown
/// stays zero if its pivot is at most `tolerance` times its diagonal entry, as its vector then depends on earlier ones.
template <class Number>
std::vector<Number> solve_normal_equations(const std::vector<Number>& gram, int stride, std::vector<Number> rhs,
                                           const std::vector<int>& order, double tolerance) {
  std::vector<Number> reduced = gram;
  const auto at = [&](int row, int column) -> Number& { return reduced[row * stride + column]; };
  std::vector<int> pivots;
  for (auto k = order.begin(); k != order.end(); ++k) {
    if (!(real_part(at(*k, *k)) > tolerance * real_part(gram[*k * stride + *k]))) continue;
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
