// Affine constraints, and what they come to by plain matrix products.
#pragma once

#include <algorithm>

#include "support/oracles.hpp"

namespace kola::test {

struct ConstraintList {
  std::vector<int> constrained;
  std::vector<int> offsets = {0};
  std::vector<int> masters;
  Numbers weights;
  Numbers inhomogeneities;

  void add(int unknown, const std::vector<std::pair<int, Number>>& terms, Number inhomogeneity = 0) {
    constrained.push_back(unknown);
    for (const auto& [master, weight] : terms) {
      masters.push_back(master);
      weights.push_back(weight);
    }
    offsets.push_back(static_cast<int>(masters.size()));
    inhomogeneities.push_back(inhomogeneity);
  }

  bool holds(int unknown) const { return std::count(constrained.begin(), constrained.end(), unknown) > 0; }

  /// Substitutes as often as a chain can be long.
  Numbers distributed(Numbers x, bool is_homogeneous = false) const {
    for (std::size_t pass = 0; pass < constrained.size(); ++pass) {
      for (std::size_t c = 0; c < constrained.size(); ++c) {
        Number sum = is_homogeneous ? 0 : inhomogeneities[c];
        for (int k = offsets[c]; k < offsets[c + 1]; ++k) sum += weights[k] * x[masters[k]];
        x[constrained[c]] = sum;
      }
    }
    return x;
  }

  /// The C of x = C y + g.
  HostMatrix expansion(int size) const {
    HostMatrix C{size, size, {}};
    for (int column = 0; column < size; ++column) {
      Numbers unit(size);
      unit[column] = 1;
      unit = distributed(unit, true);
      for (int row = 0; row < size; ++row)
        if (unit[row] != 0.0) C.entries.push_back({row, column, unit[row]});
    }
    return C;
  }

  /// CᴴA C, with A's diagonal in the constrained rows.
  HostMatrix condensed(const HostMatrix& A) const {
    const HostMatrix C = expansion(A.n);
    HostMatrix product = multiply(adjoint(C), multiply(A, C));
    for (const Entry& entry : A.entries)
      if (entry.row == entry.column && holds(entry.row)) product.entries.push_back(entry);
    return product;
  }

  /// Cᴴ(b − A g)
  Numbers condensed(const HostMatrix& A, const Numbers& b) const {
    return multiply(adjoint(expansion(A.n)), plus(b, -1, multiply(A, distributed(Numbers(A.n)))));
  }
};

/// For 36 unknowns: a hanging node, a tie with a gap, a chain of three and a fixed value. All sums are exact.
inline ConstraintList mixed_constraints(Field field = Field::real) {
  ConstraintList list;
  list.add(7, {{6, 0.5}, {8, 0.5}});
  list.add(35, {{0, field == Field::complex ? Number(0, 1) : -1}}, 2);
  list.add(20, {{21, 0.5}, {7, 0.5}}, 1);
  list.add(3, {{20, 2}, {35, 1}, {30, 1}});
  list.add(13, {}, 3);
  return list;
}

}  // namespace kola::test
