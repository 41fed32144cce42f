// A Mat's entries as kola::c takes them.
#pragma once

#include <functional>

#include "interop/petsc/binding.hpp"

namespace kola::petsc {

/// This rank's rows, with global columns.
struct Rows {
  kola_status copy_to(Matrix& matrix, kola_context* context) const {
    return kola_matrix_create_csr(matrix.reset(), context, m, n, integers(offsets, m + 1),
                                  integers(columns, offsets[m]), scalars(values, offsets[m]), 0);
  }

  PetscInt m = 0;
  PetscInt n = 0;  ///< This rank's share of the columns.
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  const PetscScalar* values = nullptr;
};

/// Sets `status` to work(rows). Collective.
PetscErrorCode with_rows(Mat A, kola_status& status, const std::function<kola_status(const Rows&)>& work);

}  // namespace kola::petsc
