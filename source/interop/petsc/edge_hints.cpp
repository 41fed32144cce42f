#include "interop/petsc/edge_hints.hpp"

#include "interop/petsc/rows.hpp"

namespace kola::petsc {
namespace {

PetscErrorCode copy(Matrix& matrix, kola_context* context, Mat A) {
  kola_status status = KOLA_SUCCESS;
  if (A != nullptr) PetscCall(with_rows(A, status, [&](const Rows& rows) { return rows.copy_to(matrix, context); }));
  return checked(status);
}

/// An edge takes half of each end's vector, along itself.
PetscErrorCode interpolate(Matrix& matrix, kola_context* context, Mat gradient, const Vec* constants, int dimension) {
  std::vector<const PetscScalar*> tangents(dimension);
  for (int axis = 0; axis < dimension; ++axis) PetscCall(VecGetArrayRead(constants[axis], &tangents[axis]));
  kola_status status = KOLA_SUCCESS;
  PetscCall(with_rows(gradient, status, [&](const Rows& ends) {
    std::vector<PetscInt> offsets = {0};
    std::vector<PetscInt> columns;
    std::vector<PetscScalar> values;
    for (PetscInt edge = 0; edge < ends.m; ++edge) {
      for (PetscInt k = ends.offsets[edge]; k < ends.offsets[edge + 1]; ++k)
        for (int axis = 0; axis < dimension && PetscAbsScalar(ends.values[k]) > 0; ++axis) {
          columns.push_back(ends.columns[k] * dimension + axis);
          values.push_back(tangents[axis][edge] / PetscReal{2});
        }
      offsets.push_back(static_cast<PetscInt>(columns.size()));
    }
    return Rows{ends.m, ends.n * dimension, offsets.data(), columns.data(), values.data()}.copy_to(matrix, context);
  }));
  for (int axis = 0; axis < dimension; ++axis) PetscCall(VecRestoreArrayRead(constants[axis], &tangents[axis]));
  return checked(status);
}

}  // namespace

PetscErrorCode EdgeHints::clear() {
  for (Mat* matrix : {&gradient, &curl, &to_edges, &to_faces}) PetscCall(MatDestroy(matrix));
  for (Vec& vector : constants) PetscCall(VecDestroy(&vector));
  return success;
}

PetscErrorCode EdgeHints::give_to(kola_matrix* matrix, kola_context* context, const std::vector<double>& coordinates,
                                  int dimension) const {
  Matrix G, C, edge_interpolation, face_interpolation;
  PetscCall(copy(G, context, gradient));
  PetscCall(copy(C, context, curl));
  PetscCall(copy(edge_interpolation, context, to_edges));
  PetscCall(copy(face_interpolation, context, to_faces));
  const kola_array points = detail::binding::array(coordinates);
  if (curl != nullptr)
    return checked(to_faces != nullptr
                       ? kola_matrix_set_face_interpolation(matrix, C, face_interpolation, edge_interpolation)
                       : kola_matrix_set_curl(matrix, C, G, points));
  if (to_edges != nullptr)
    return checked(kola_matrix_set_edge_interpolation(matrix, G, components, edge_interpolation));
  if (constants[0] == nullptr) {
    PetscCheck(dimension > 0, PetscObjectComm(object(gradient)), PETSC_ERR_USER_INPUT,
               "A discrete gradient needs coordinates, edge constant vectors or a full interpolation too.");
    return checked(kola_matrix_set_gradient(matrix, G, dimension, points));
  }
  const int axes = constants[2] != nullptr ? 3 : 2;
  PetscCall(interpolate(edge_interpolation, context, gradient, constants, axes));
  return checked(kola_matrix_set_edge_interpolation(matrix, G, axes, edge_interpolation));
}

}  // namespace kola::petsc
