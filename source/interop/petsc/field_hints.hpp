#pragma once

#include <vector>

#include "interop/petsc/binding.hpp"

namespace kola::petsc {

/// What a program tells PETSc's field split of its rows.
struct FieldHints {
  /// The rows of the next field.
  PetscErrorCode add(IS field);

  /// The sets, or else the components of each block of rows. Rows that no set names form a last field. Collective.
  PetscErrorCode give_to(kola_matrix* matrix, Mat A) const;

  std::vector<std::vector<PetscInt>> sets;  ///< Of global rows.
  PetscInt block_size = 0;                  ///< Zero for the matrix's.
  std::string blocks, form;                 ///< As the options of Kola's split take them, or empty.
};

}  // namespace kola::petsc
