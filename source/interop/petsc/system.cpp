#include "interop/petsc/system.hpp"

#include <petsc/private/petscimpl.h>

#include "interop/petsc/rows.hpp"

namespace kola::petsc {
namespace {

/// The vectors of a MatNullSpace, its constant among them, one after another.
struct Vectors {
  PetscErrorCode read(Mat A, MatNullSpace space) {
    if (space == nullptr) return success;
    PetscBool has_constant = PETSC_FALSE;
    PetscInt others = 0;
    PetscInt size = 0;
    const Vec* vectors = nullptr;
    PetscCall(MatGetLocalSize(A, &size, nullptr));
    PetscCall(MatNullSpaceGetVecs(space, &has_constant, &others, &vectors));
    count = static_cast<int>(others) + (has_constant ? 1 : 0);
    entries.assign(has_constant ? size : 0, 1);
    for (PetscInt j = 0; j < others; ++j) {
      const PetscScalar* own = nullptr;
      PetscCall(VecGetArrayRead(vectors[j], &own));
      entries.insert(entries.end(), own, own + size);
      PetscCall(VecRestoreArrayRead(vectors[j], &own));
    }
    return success;
  }

  kola_array array() const { return scalars(entries.data(), static_cast<std::int64_t>(entries.size())); }

  int count = 0;
  std::vector<PetscScalar> entries;
};

/// Whether Aᴴ annihilates the space too. A random vector of it is the sample, and another one gives the scale.
PetscErrorCode is_also_left(Mat A, MatNullSpace space, bool& result) {
  Vec inside = nullptr;
  Vec outside = nullptr;
  Vec product = nullptr;
  PetscCall(MatCreateVecs(A, &product, &inside));
  PetscCall(VecDuplicate(inside, &outside));
  PetscCall(VecSetRandom(inside, nullptr));
  PetscCall(VecCopy(inside, outside));
  PetscCall(MatNullSpaceRemove(space, outside));
  PetscCall(VecAXPY(inside, -1, outside));
  const auto gain = [&](Vec v, PetscReal& norm) {
    PetscCall(VecNormalize(v, nullptr));
    PetscCall(VecConjugate(v));
    PetscCall(MatMultTranspose(A, v, product));
    return VecNorm(product, NORM_2, &norm);
  };
  PetscReal within = 0;
  PetscReal scale = 0;
  PetscCall(gain(inside, within));
  PetscCall(gain(outside, scale));
  result = within <= PETSC_SQRT_MACHINE_EPSILON * scale;
  for (Vec* vector : {&inside, &outside, &product}) PetscCall(VecDestroy(vector));
  return success;
}

}  // namespace

PetscErrorCode System::set_up(Mat A) {
  PetscCall(checked(ranks_.open(PetscObjectComm(object(A)))));
  PetscObjectState pattern = 0;
  PetscCall(MatGetNonzeroState(A, &pattern));
  bool has_same_pattern = solver_ != nullptr && stamp_.matrix == object(A)->id && stamp_.pattern == pattern;
  // New entries of a parallel BAIJ matrix may go uncounted. Its values then no longer fit.
  if (has_same_pattern) PetscCall(copy_entries(A, /*values_only=*/true, has_same_pattern));
  bool are_finite = true;
  if (!has_same_pattern) {
    forget();
    PetscCall(copy_entries(A, /*values_only=*/false, are_finite));
  }
  if (!are_finite) {
    return PetscInfo(A, "%s\n", kola_last_error());
  }
  if (!has_same_pattern) {
    PetscCall(take_hints(A));
    PetscCall(checked(kola_solver_create(solver_.reset(), matrix_)));
    if (!fields.blocks.empty()) PetscCall(apply_settings(solver_, {{"split.blocks", fields.blocks}}));
    if (!fields.form.empty()) PetscCall(apply_settings(solver_, {{"split.form", fields.form}}));
  }
  PetscCall(take_null_space(A));
  PetscCall(apply_settings(solver_, settings));
  if (!has_same_pattern || settings.count("upkeep") == 0) PetscCall(checked(kola_solver_refresh(solver_)));
  preconditioner_.reset();
  stamp_ = {object(A)->id, pattern, object(A)->state, stamp_.null_space};
  return success;
}

PetscErrorCode System::copy_entries(Mat A, bool values_only, bool& are_taken) {
  kola_status status = KOLA_SUCCESS;
  PetscCall(with_rows(A, status, [&](const Rows& rows) {
    return values_only ? kola_matrix_update_values(matrix_, scalars(rows.values, rows.offsets[rows.m]))
                       : rows.copy_to(matrix_, ranks_.context());
  }));
  are_taken = status != KOLA_INPUT_ERROR;
  return are_taken ? checked(status) : success;
}

PetscErrorCode System::take_hints(Mat A) {
  if (edges.gradient != nullptr || edges.curl != nullptr)
    return edges.give_to(matrix_, ranks_.context(), coordinates, dimension);
  PetscCall(fields.give_to(matrix_, A));
  if (dimension > 0) {
    const kola_array points = kola_doubles(coordinates.data(), static_cast<std::int64_t>(coordinates.size()));
    PetscCall(checked(kola_matrix_set_coordinates(matrix_, dimension, points)));
  }
  MatNullSpace space = nullptr;
  Vectors modes;
  PetscCall(MatGetNearNullSpace(A, &space));
  PetscCall(modes.read(A, space));
  return modes.count > 0 ? checked(kola_matrix_set_near_nullspace(matrix_, modes.count, modes.array())) : success;
}

// Kola takes a null space only along with that of Aᴴ. Without it, a consistent system still converges.
PetscErrorCode System::take_null_space(Mat A) {
  MatNullSpace right_space = nullptr;
  MatNullSpace left_space = nullptr;
  PetscCall(MatGetNullSpace(A, &right_space));
  PetscCall(MatGetTransposeNullSpace(A, &left_space));
  const PetscObjectId id = right_space != nullptr ? object(right_space)->id : 0;
  if (id == stamp_.null_space && holds(A)) return success;
  bool has_both = left_space != nullptr;
  if (right_space != nullptr && !has_both) PetscCall(is_also_left(A, right_space, has_both));
  Vectors right;
  Vectors left;
  PetscCall(right.read(A, has_both ? right_space : nullptr));
  PetscCall(left.read(A, right.count > 0 ? left_space : nullptr));
  PetscCall(checked(kola_matrix_set_nullspace(matrix_, right.count, right.array(), left.array())));
  stamp_.null_space = id;
  return success;
}

bool System::holds(Mat A) const { return stamp_.matrix == object(A)->id && stamp_.values == object(A)->state; }

PetscErrorCode System::preconditioner(kola_matrix** inverse) {
  if (preconditioner_ == nullptr) PetscCall(checked(kola_solver_preconditioner(preconditioner_.reset(), solver_)));
  *inverse = preconditioner_;
  return success;
}

void System::forget() {
  preconditioner_.reset();
  solver_.reset();
  matrix_.reset();
  stamp_ = {};
}

}  // namespace kola::petsc
