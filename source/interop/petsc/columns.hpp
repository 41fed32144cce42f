#pragma once

#include <vector>

#include "interop/petsc/binding.hpp"

namespace kola::petsc {

/// The rows of a dense matrix that this rank has, a column after another.
inline PetscErrorCode read_columns(Mat A, std::vector<PetscScalar>& entries) {
  PetscInt rows = 0, columns = 0, stride = 0;
  const PetscScalar* own = nullptr;
  PetscCall(MatGetLocalSize(A, &rows, nullptr));
  PetscCall(MatGetSize(A, nullptr, &columns));
  PetscCall(MatDenseGetLDA(A, &stride));
  PetscCall(MatDenseGetArrayRead(A, &own));
  for (std::int64_t c = 0; c < columns; ++c) entries.insert(entries.end(), own + c * stride, own + c * stride + rows);
  return MatDenseRestoreArrayRead(A, &own);
}

inline PetscErrorCode write_columns(Mat A, const std::vector<PetscScalar>& entries) {
  PetscInt rows = 0, stride = 0;
  PetscScalar* own = nullptr;
  PetscCall(MatGetLocalSize(A, &rows, nullptr));
  PetscCall(MatDenseGetLDA(A, &stride));
  PetscCall(MatDenseGetArrayWrite(A, &own));
  for (std::size_t k = 0; k < entries.size(); ++k) own[k / rows * stride + k % rows] = entries[k];
  return MatDenseRestoreArrayWrite(A, &own);
}

}  // namespace kola::petsc
