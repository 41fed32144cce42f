// The two types that the plug-in adds to PETSc.
#pragma once

#include "interop/petsc/system.hpp"

namespace kola::petsc {

PetscErrorCode create_pc(PC pc);
PetscErrorCode create_ksp(KSP ksp);

/// Null unless the PC is Kola's.
System* system_of(PC pc);

}  // namespace kola::petsc
