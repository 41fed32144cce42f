#pragma once

#include <vector>

#include "interop/petsc/edge_hints.hpp"
#include "interop/petsc/field_hints.hpp"

namespace kola::petsc {

/// A copy of a Mat, with all that PETSc knows of it, and the solver that is set up for it. Members are collective.
class System {
 public:
  /// Follows the Mat: new values refresh the solver, and anything else replaces it. There is none afterwards if a
  /// value is not finite.
  PetscErrorCode set_up(Mat A);

  /// Takes the Mat's null space, if that is new. PETSc does not count it as a change.
  PetscErrorCode take_null_space(Mat A);

  /// Whether the last setup was for this Mat as it is now.
  bool holds(Mat A) const;

  /// Null without a setup.
  kola_solver* solver() const { return solver_; }

  /// A matrix that applies the solver's preconditioner.
  PetscErrorCode preconditioner(kola_matrix** inverse);

  /// The next setup starts from nothing.
  void forget();

  Settings settings;
  EdgeHints edges;
  FieldHints fields;
  std::vector<double> coordinates;
  int dimension = 0;  ///< Of the coordinates, or 0 without any.

 private:
  struct Stamp {
    PetscObjectId matrix = 0;
    PetscObjectState pattern = 0;
    PetscObjectState values = 0;
    PetscObjectId null_space = 0;
  };

  PetscErrorCode copy_entries(Mat A, bool values_only, bool& are_taken);
  PetscErrorCode take_hints(Mat A);

  Ranks ranks_;
  Matrix matrix_;
  Solver solver_;
  Matrix preconditioner_;
  Stamp stamp_;
};

}  // namespace kola::petsc
