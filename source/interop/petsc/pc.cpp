// -pc_type kola: the preconditioner that Kola would start with, under any of PETSc's methods.
#include <petsc/private/pcimpl.h>

#include "interop/petsc/types.hpp"

namespace kola::petsc {
namespace {

PetscErrorCode set_up_pc(PC pc) {
  PetscCall(system_of(pc)->set_up(pc->pmat));
  pc->failedreason = system_of(pc)->solver() != nullptr ? PC_NOERROR : PC_SETUP_ERROR;
  PetscCheck(pc->failedreason == PC_NOERROR || !pc->erroriffailure, PetscObjectComm(object(pc)), PETSC_ERR_FP, "%s",
             kola_last_error());
  return success;
}

/// An infinite result is how a failed PC tells its KSP.
PetscErrorCode apply_pc(PC pc, Vec r, Vec z) {
  if (system_of(pc)->solver() == nullptr) return VecSet(z, static_cast<PetscReal>(INFINITY));
  kola_matrix* inverse = nullptr;
  PetscCall(system_of(pc)->preconditioner(&inverse));
  return with_arrays(z, r, [&](kola_array y, kola_array x) { return kola_matrix_multiply(inverse, y, x); });
}

/// The type of `Items` depends on PETSc's version.
template <class Items>
PetscErrorCode read_pc_options(PC pc, Items /*items*/) {
  return read_settings(object(pc), system_of(pc)->settings);
}

PetscErrorCode set_coordinates(PC pc, PetscInt dimension, PetscInt points, PetscReal* coordinates) {
  system_of(pc)->dimension = static_cast<int>(dimension);
  system_of(pc)->coordinates.assign(coordinates, coordinates + dimension * points);
  return success;
}

PetscErrorCode view_pc(PC pc, PetscViewer viewer) {
  const System& system = *system_of(pc);
  PetscCall(print(viewer, std::string("Kola ") + kola_version() + " on " + kola_backend()));
  for (const auto& [key, value] : system.settings)
    PetscCall(print(viewer, std::string(key).append(" = ").append(value)));
  return success;
}

PetscErrorCode reset_pc(PC pc) {
  system_of(pc)->forget();
  system_of(pc)->dimension = 0;
  return success;
}

PetscErrorCode destroy_pc(PC pc) {
  delete static_cast<System*>(pc->data);
  pc->data = nullptr;
  return PetscObjectComposeFunction(object(pc), "PCSetCoordinates_C", nullptr);
}

}  // namespace

System* system_of(PC pc) { return pc->ops->apply == apply_pc ? static_cast<System*>(pc->data) : nullptr; }

PetscErrorCode create_pc(PC pc) {
  pc->data = new System;
  pc->ops->setup = set_up_pc;
  pc->ops->apply = apply_pc;
  pc->ops->setfromoptions = read_pc_options;
  pc->ops->view = view_pc;
  pc->ops->reset = reset_pc;
  pc->ops->destroy = destroy_pc;
  return PetscObjectComposeFunction(object(pc), "PCSetCoordinates_C", set_coordinates);
}

}  // namespace kola::petsc

/// PETSc calls this when -dll_append names libkola_petsc.
extern "C" PetscErrorCode PetscDLLibraryRegister_kola_petsc() {  // NOLINT(readability-identifier-naming)
  PetscCall(PCRegister(kola::petsc::type_name, kola::petsc::create_pc));
  return KSPRegister(kola::petsc::type_name, kola::petsc::create_ksp);
}
