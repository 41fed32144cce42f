// Small networks of springs with the mistakes and the habits of finite-element codes, drawn from a seed.
#pragma once

#include "support/models.hpp"

namespace kola::test {

enum class Awkwardness {
  // These have no solution.
  unsupported,
  loose_part,
  dependent_rows,
  loaded_empty_row,
  // These have many.
  unsupported_in_balance,
  empty_rows,
  // These have one, which rounding may spoil.
  barely_held,
  tied_too_stiffly,
  // These have one that is as well determined as that of the plain network.
  diagonal_penalty,
  penalty_ties,
  unit_rows,
  scaled_rows,
  scaled_unknowns,
  count
};

struct AwkwardSystem {
  Awkwardness kind;
  HostMatrix A;
  Numbers b;
  double condition;  ///< Of the plain network, held at one node.
  double load;       ///< ‖b‖, or the norm of what the Dirichlet values put on the other rows if that is more.

  bool has_no_solution() const { return kind <= Awkwardness::loaded_empty_row; }
  bool is_well_determined() const { return kind >= Awkwardness::diagonal_penalty; }
  bool is_solvable() const { return !has_no_solution() && (kind <= Awkwardness::empty_rows || is_well_determined()); }
};

/// Up to 40 rows. All numbers are rounded to `float` if `is_single`, and penalties and scales suit that precision.
AwkwardSystem awkward_system(unsigned seed, Field field, bool is_single);

}  // namespace kola::test
