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

PetscErrorCode set_gradient(PC pc, Mat gradient) { return EdgeHints::keep(system_of(pc)->edges.gradient, gradient); }
PetscErrorCode set_curl(PC pc, Mat curl) { return EdgeHints::keep(system_of(pc)->edges.curl, curl); }

PetscErrorCode set_edge_constants(PC pc, Vec x, Vec y, Vec z) {
  Vec* place = system_of(pc)->edges.constants;
  for (Vec given : {x, y, z}) PetscCall(EdgeHints::keep(*place++, given));
  return success;
}

PetscErrorCode set_interpolations(PC pc, PetscInt dimension, Mat to_faces, Mat* /*by_axis*/, Mat to_edges,
                                  Mat* /*by_axis*/) {
  PetscCheck(to_edges != nullptr, PetscObjectComm(object(pc)), PETSC_ERR_SUP,
             "Kola needs the full interpolations, not one for each axis.");
  system_of(pc)->edges.components = static_cast<int>(dimension);
  PetscCall(EdgeHints::keep(system_of(pc)->edges.to_faces, to_faces));
  return EdgeHints::keep(system_of(pc)->edges.to_edges, to_edges);
}

PetscErrorCode add_field(PC pc, const char* /*name*/, IS rows) { return system_of(pc)->fields.add(rows); }

PetscErrorCode set_block_size(PC pc, PetscInt size) {
  system_of(pc)->fields.block_size = size;
  return success;
}

PetscErrorCode add_block(PC pc, const char* /*name*/, PetscInt count, const PetscInt* fields,
                         const PetscInt* /*columns*/) {
  std::string& blocks = system_of(pc)->fields.blocks;
  for (PetscInt i = 0; i < count; ++i) blocks += (i > 0 ? "+" : blocks.empty() ? "" : ",") + std::to_string(fields[i]);
  return success;
}

PetscErrorCode set_split_form(PC pc, PCCompositeType type) {
  system_of(pc)->fields.form = type == PC_COMPOSITE_ADDITIVE                   ? "jacobi"
                               : type == PC_COMPOSITE_MULTIPLICATIVE           ? "gauss_seidel"
                               : type == PC_COMPOSITE_SYMMETRIC_MULTIPLICATIVE ? "symmetric"
                                                                               : "schur";
  return success;
}

/// Answers the calls by which a program gives hints to GAMG, hypre or the field split, or stops doing so.
PetscErrorCode listen_for_hints(PC pc, bool listens) {
  const auto compose = [&](const char* name, auto* function) {
    return PetscObjectComposeFunction(object(pc), name, (listens ? function : nullptr));
  };
  PetscCall(compose("PCSetCoordinates_C", set_coordinates));
  PetscCall(compose("PCFieldSplitSetIS_C", add_field));
  PetscCall(compose("PCFieldSplitSetBlockSize_C", set_block_size));
  PetscCall(compose("PCFieldSplitSetFields_C", add_block));
  PetscCall(compose("PCFieldSplitSetType_C", set_split_form));
  PetscCall(compose("PCHYPRESetDiscreteGradient_C", set_gradient));
  PetscCall(compose("PCHYPRESetDiscreteCurl_C", set_curl));
  PetscCall(compose("PCHYPRESetEdgeConstantVectors_C", set_edge_constants));
  return compose("PCHYPRESetInterpolations_C", set_interpolations);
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
  system_of(pc)->fields = {};
  return system_of(pc)->edges.clear();
}

PetscErrorCode destroy_pc(PC pc) {
  delete static_cast<System*>(pc->data);
  pc->data = nullptr;
  return listen_for_hints(pc, false);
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
  return listen_for_hints(pc, true);
}

}  // namespace kola::petsc

/// PETSc calls this when -dll_append names libkola_petsc.
extern "C" PetscErrorCode PetscDLLibraryRegister_kola_petsc() {  // NOLINT(readability-identifier-naming)
  PetscCall(PCRegister(kola::petsc::type_name, kola::petsc::create_pc));
  return KSPRegister(kola::petsc::type_name, kola::petsc::create_ksp);
}
