#include "interop/petsc/field_hints.hpp"

namespace kola::petsc {

PetscErrorCode FieldHints::add(IS field) {
  PetscInt count = 0;
  const PetscInt* rows = nullptr;
  PetscCall(ISGetLocalSize(field, &count));
  PetscCall(ISGetIndices(field, &rows));
  sets.emplace_back(rows, rows + count);
  return ISRestoreIndices(field, &rows);
}

PetscErrorCode FieldHints::give_to(kola_matrix* matrix, Mat A) const {
  constexpr PetscInt most_fields = 256;
  PetscInt first = 0;
  PetscInt end = 0;
  PetscInt components = block_size;
  PetscCall(MatGetOwnershipRange(A, &first, &end));
  if (components == 0) PetscCall(MatGetBlockSize(A, &components));
  if (sets.empty() && (components < 2 || components > most_fields)) return success;

  std::vector<PetscInt> fields(end - first, static_cast<PetscInt>(sets.size()));
  for (PetscInt row = first; sets.empty() && row < end; ++row) fields[row - first] = row % components;
  int strays = 0;
  for (std::size_t field = 0; field < sets.size(); ++field)
    for (const PetscInt row : sets[field]) {
      if (row < first || row >= end) strays = 1;
      if (strays == 0) fields[row - first] = static_cast<PetscInt>(field);
    }
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &strays, 1, MPI_INT, MPI_MAX, PetscObjectComm(object(A))));
  PetscCheck(strays == 0, PetscObjectComm(object(A)), PETSC_ERR_USER_INPUT,
             "A field's index set names a row that its rank does not own.");
  return checked(kola_matrix_set_fields(matrix, integers(fields.data(), end - first)));
}

}  // namespace kola::petsc
