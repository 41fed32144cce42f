// Systems of several fields: flow and poroelasticity on a staggered grid, and solids with Lagrange multipliers.
#pragma once

#include "support/meshes.hpp"

namespace kola::test {

struct Coupled {
  HostMatrix A;
  std::vector<int> fields;

  /// Appends a constraint, as a row and a column of the field `field`.
  void constrain(const std::vector<std::pair<int, Number>>& terms, int field);

  /// A × integers(), which is consistent even if A is singular.
  Numbers load(Field field = Field::real) const;
};

struct Flow {
  double viscosity = 1;
  double inclusion = 1;  ///< By this factor, the viscosity is larger in a square in the middle.
  double speed = 0;      ///< Of a wind whose streamlines are closed.
  bool is_newton = false;
  double grad_div = 0;
  double stabilization = 0;  ///< Times h², it is the factor of a pressure Laplacian.
  double inverse_step = 0;
};

/// In the unit square, with walls all round and central differences. The fields are u, v and p.
Coupled cavity(int cells, const Flow& flow);

/// Biot's equations there. The fields are two displacements, Darcy's flux and the pressure.
Coupled consolidation(int cells, double permeability);

/// A clamped truss, and a second one that only its ties hold. Each node of its first face is tied to two of the other's
/// last. The multipliers are field 1.
Coupled tied_trusses(int side);

/// One field's rows and columns, in other units.
Coupled rescaled(Coupled system, int field, double factor);

}  // namespace kola::test
