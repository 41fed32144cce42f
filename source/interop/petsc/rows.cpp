#include "interop/petsc/rows.hpp"

#include <petsc/private/petscimpl.h>

namespace kola::petsc {
namespace {

/// This rank's rows as a sequential AIJ matrix with global columns, which the caller destroys.
PetscErrorCode own_rows(Mat A, Mat* rows) {
  PetscBool is_aij = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompareAny(object(A), &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
  if (is_aij) return MatAIJGetLocalMat(A, rows);
  PetscBool has_no_entries = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompareAny(object(A), &has_no_entries, MATSHELL, MATMFFD, MATSCHURCOMPLEMENT, ""));
  PetscCheck(!has_no_entries, PetscObjectComm(object(A)), PETSC_ERR_SUP,
             "Kola's preconditioners need entries. Give KSPSetOperators an assembled matrix as its second one.");
  Mat converted = nullptr;
  const PetscObjectState state = object(A)->state;
  PetscCall(MatConvert(A, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  object(A)->state = state;  // some conversions count as a change, which would call for a setup at each product
  PetscCall(MatAIJGetLocalMat(converted, rows));
  return MatDestroy(&converted);
}

}  // namespace

PetscErrorCode with_rows(Mat A, kola_status& status, const std::function<kola_status(const Rows&)>& work) {
  Mat own = nullptr;
  Rows rows;
  PetscBool done = PETSC_FALSE;
  PetscCall(MatGetLocalSize(A, nullptr, &rows.n));
  PetscCall(own_rows(A, &own));
  PetscCall(MatGetRowIJ(own, 0, PETSC_FALSE, PETSC_FALSE, &rows.m, &rows.offsets, &rows.columns, &done));
  PetscCall(MatSeqAIJGetArrayRead(own, &rows.values));
  status = work(rows);
  PetscCall(MatSeqAIJRestoreArrayRead(own, &rows.values));
  PetscCall(MatRestoreRowIJ(own, 0, PETSC_FALSE, PETSC_FALSE, &rows.m, &rows.offsets, &rows.columns, &done));
  return MatDestroy(&own);
}

}  // namespace kola::petsc
