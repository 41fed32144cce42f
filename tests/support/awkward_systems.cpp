#include "support/awkward_systems.hpp"

#include <limits>

#include "support/dense_oracles.hpp"
#include "support/dice.hpp"
#include "support/meshes.hpp"
#include "support/oracles.hpp"

namespace kola::test {
namespace {

void add_spring(HostMatrix& A, int i, int j, double stiffness) {
  A.entries.insert(A.entries.end(), {{i, i, stiffness}, {j, j, stiffness}, {i, j, -stiffness}, {j, i, -stiffness}});
}

/// Connected, and held by nothing.
HostMatrix network(Dice& dice, int size) {
  HostMatrix A{size, size, {}};
  for (int node = 1; node < size; ++node)
    for (int springs = 1 + dice.below(2); springs > 0; --springs)
      add_spring(A, node, dice.below(node), dice.between(0.1, 1));
  return A;
}

HostMatrix held(HostMatrix A, double stiffness = 1) {
  A.entries.push_back({0, 0, stiffness});
  return A;
}

Numbers draw(Dice& dice, int size, double least = -1) {
  Numbers numbers(size);
  for (Number& number : numbers) number = dice.between(least, 1);
  return numbers;
}

void scale(AwkwardSystem& system, const Numbers& of_rows, const Numbers& of_columns) {
  for (Entry& entry : system.A.entries) entry.value *= of_rows[entry.row] * of_columns[entry.column];
  for (int row = 0; row < system.A.m; ++row) system.b[row] *= of_rows[row];
}

/// Turns the held network into the system of its kind. `digits` are those of the precision.
void spoil(AwkwardSystem& system, Dice& dice, const HostMatrix& free, double digits) {
  HostMatrix& A = system.A;
  Numbers& b = system.b;
  const int size = A.m;
  const int some = dice.below(size);
  const int other = (some + 1 + dice.below(size - 1)) % size;
  Numbers scales(size);
  for (Number& factor : scales) factor = dice.power_of_ten(-digits / 2, digits / 2);
  switch (system.kind) {
    case Awkwardness::unsupported:
      A = free;
      b = plus(multiply(free, b), dice.power_of_ten(4 - digits * 5 / 8, 0), Numbers(size, 1));
      return;
    case Awkwardness::loose_part:
      A = disconnected(A, network(dice, 2 + dice.below(6)));
      b = draw(dice, A.m, 0.1);
      return;
    case Awkwardness::dependent_rows:
      A = part_of(A, [some](int row, int /*column*/) { return row != some; });
      for (const Entry& entry : part_of(A, [other](int row, int /*column*/) { return row == other; }).entries)
        A.entries.push_back({some, entry.column, 2.0 * entry.value});
      b[some] = 2.0 * b[other] + 1.0;
      return;
    case Awkwardness::loaded_empty_row:
    case Awkwardness::empty_rows:
      A = disconnected(A, dice.below(2) == 0 ? HostMatrix{2, 2, {}} : scaled(network(dice, 2), 0));
      b.insert(b.end(), {0, system.kind == Awkwardness::empty_rows ? 0 : 0.1});
      return;
    case Awkwardness::unsupported_in_balance:
      A = free;
      b = multiply(free, b);
      return;
    case Awkwardness::barely_held:
      A = held(free, dice.power_of_ten(-digits - 2, -2));
      return;
    case Awkwardness::diagonal_penalty:
      for (const int row : {some, other}) {
        const double penalty = dice.power_of_ten(1, 30);
        A.entries.push_back({row, row, penalty});
        b[row] += penalty * dice.below(3);
      }
      return;
    case Awkwardness::penalty_ties:
    case Awkwardness::tied_too_stiffly: {
      const double most = digits - 5;
      const double penalty =
          system.is_well_determined() ? dice.power_of_ten(1, most) : dice.power_of_ten(most, digits + 3);
      add_spring(A, some, other, penalty);
      b[some] += 0.1 * penalty;
      b[other] -= 0.1 * penalty;
      return;
    }
    case Awkwardness::unit_rows: {
      const double units = dice.power_of_ten(-12, 12);
      A = part_of(scaled(A, units), [some](int row, int /*column*/) { return row != some; });
      A.entries.push_back({some, some, 1});
      b = scaled(b, units * dice.below(2));
      b[some] = 1;
      Numbers lifting(size);
      lifting[some] = 1;
      system.load = residual_norm(A, lifting, b);
      return;
    }
    case Awkwardness::scaled_rows:
      return scale(system, scales, Numbers(size, 1));
    default:
      return scale(system, scales, scales);
  }
}

}  // namespace

AwkwardSystem awkward_system(unsigned seed, Field field, bool is_single) {
  Dice dice(seed);
  const auto kind = static_cast<Awkwardness>(seed % static_cast<unsigned>(Awkwardness::count));
  // A tie needs a row beside its own two. Without one, nothing but the condition number tells of it.
  const int fewest = kind == Awkwardness::penalty_ties || kind == Awkwardness::tied_too_stiffly ? 3 : 2;
  const HostMatrix free = network(dice, fewest + dice.below(dice.below(2) == 0 ? 4 : 32));
  const Numbers b = draw(dice, free.m);
  AwkwardSystem system{kind, held(free), b, solve_densely(held(free), b).condition, 0};
  spoil(system, dice, free, is_single ? 7 : 16);

  // Powers of i turn the unknowns, and round nothing.
  Numbers phases(system.A.m, 1);
  Numbers conjugates = phases;
  for (int row = 0; row < system.A.m && field == Field::complex; ++row) {
    for (int turns = dice.below(4); turns > 0; --turns) phases[row] *= Number(0, 1);
    conjugates[row] = std::conj(phases[row]);
  }
  scale(system, phases, conjugates);
  system.A = multiply(diagonal_matrix(Numbers(system.A.m, 1)), system.A);  // sums the duplicates
  const auto round = [is_single](Number& number) {
    if (is_single) number = static_cast<float>(number.real());
  };
  for (Entry& entry : system.A.entries) round(entry.value);
  for (Number& number : system.b) round(number);
  system.load = std::max(system.load, norm(system.b));
  return system;
}

}  // namespace kola::test
