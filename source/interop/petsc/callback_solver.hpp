#pragma once

#include <petsc/private/kspimpl.h>

#include "interop/petsc/binding.hpp"

namespace kola::petsc {

/// Kola's methods over a KSP's own products, for an operator that is not the matrix of a PC of Kola's.
class CallbackSolver {
 public:
  explicit CallbackSolver(KSP ksp) : ksp_(ksp) {}
  CallbackSolver(const CallbackSolver&) = delete;
  CallbackSolver& operator=(const CallbackSolver&) = delete;

  ~CallbackSolver() {
    for (Vec* vector : {&source_, &result_}) PetscCallVoid(VecDestroy(vector));
  }

  /// For one solve. PETSc's products know by themselves whether that is a transposed one.
  PetscErrorCode set_up(Ranks& ranks, Settings settings) {
    PetscInt size = 0;
    PetscCall(checked(ranks.open(PetscObjectComm(object(ksp_)))));
    context_ = ranks.context();
    PetscCall(VecGetLocalSize(ksp_->vec_rhs, &size));
    for (Vec* vector : {&source_, &result_}) PetscCall(VecDuplicate(ksp_->vec_rhs, vector));
    Matrix matrix;
    Matrix inverse;
    PetscCall(checked(
        kola_matrix_create_callback(matrix.reset(), context_, size, size, scalar_type, product<false>, nullptr, this)));
    PetscCall(checked(
        kola_matrix_create_callback(inverse.reset(), context_, size, size, scalar_type, product<true>, nullptr, this)));
    PetscCall(checked(kola_solver_create(solver_.reset(), matrix)));
    PetscCall(checked(kola_solver_set_preconditioner(solver_, inverse)));
    // These are for the PC.
    settings.erase("preconditioner");
    if (settings.count("solver") != 0 && settings["solver"] == "direct") settings.erase("solver");
    return apply_settings(solver_, settings);
  }

  kola_solver* solver() const { return solver_; }

 private:
  template <bool is_preconditioner>
  static int product(void* self, kola_array y, kola_array x) {
    return static_cast<CallbackSolver*>(self)->multiply(is_preconditioner, y, x);
  }

  PetscErrorCode multiply(bool is_preconditioner, kola_array y, kola_array x) {
    PetscCall(
        with_arrays(source_, result_, [&](kola_array own, kola_array) { return kola_context_copy(context_, own, x); }));
    Mat A = nullptr;
    PetscCall(KSPGetOperators(ksp_, &A, nullptr));
    PetscCall(is_preconditioner ? KSP_PCApply(ksp_, source_, result_) : KSP_MatMult(ksp_, A, source_, result_));
    return with_arrays(source_, result_,
                       [&](kola_array, kola_array own) { return kola_context_copy(context_, y, own); });
  }

  KSP ksp_;
  kola_context* context_ = nullptr;
  Vec source_ = nullptr;
  Vec result_ = nullptr;
  Solver solver_;
};

}  // namespace kola::petsc
