#pragma once

#include <vector>

#include "interop/petsc/binding.hpp"

namespace kola::petsc {

/// What a program tells hypre's AMS or ADS through PETSc. It holds a reference to each object.
struct EdgeHints {
  EdgeHints() = default;
  EdgeHints(const EdgeHints&) = delete;
  EdgeHints& operator=(const EdgeHints&) = delete;
  ~EdgeHints() { PetscCallVoid(clear()); }

  template <class Object>
  static PetscErrorCode keep(Object& place, Object given) {
    PetscCall(PetscObjectReference(object(given)));
    PetscCall(PetscObjectDereference(object(std::exchange(place, given))));
    return success;
  }

  PetscErrorCode clear();

  /// Collective. The `coordinates` are those of the gradient's columns, if there is a `dimension`.
  PetscErrorCode give_to(kola_matrix* matrix, kola_context* context, const std::vector<double>& coordinates,
                         int dimension) const;

  Mat gradient = nullptr;
  Mat curl = nullptr;
  Mat to_edges = nullptr;
  Mat to_faces = nullptr;
  int components = 0;     ///< Of the vector fields that those two interpolate.
  Vec constants[3] = {};  ///< The edges' unknowns of each unit vector.
};

}  // namespace kola::petsc
