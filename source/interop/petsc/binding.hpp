// What the plug-in's KSP and PC share: kola::c in PETSc's types, and under its way of failing.
#pragma once

#include <petscksp.h>

#include <kola/interop/binding_ranks.hpp>
#include <map>
#include <string>

namespace kola::petsc {

using detail::binding::Matrix;
using detail::binding::Ranks;
using detail::binding::Solver;

static_assert(sizeof(PetscReal) == sizeof(double) || sizeof(PetscScalar) == sizeof(float),
              "Kola solves in double, float and complex double");

inline constexpr PetscErrorCode success{};
inline constexpr const char* type_name = "kola";

inline constexpr kola_type scalar_type = sizeof(PetscScalar) == sizeof(float)       ? KOLA_FLOAT
                                         : sizeof(PetscScalar) == sizeof(PetscReal) ? KOLA_DOUBLE
                                                                                    : KOLA_COMPLEX;

inline kola_array scalars(const PetscScalar* data, std::int64_t size) { return kola_array_of(scalar_type, data, size); }

inline kola_array integers(const PetscInt* data, std::int64_t size) {
  return kola_array_of(sizeof(PetscInt) == sizeof(std::int32_t) ? KOLA_INT32 : KOLA_INT64, data, size);
}

template <class Object>
PetscObject object(Object any) {
  return reinterpret_cast<PetscObject>(any);
}

/// Raises a PETSc error with Kola's message, unless the call succeeded or only failed to converge.
PetscErrorCode checked(kola_status status);

/// Calls work(y, x) with this rank's entries of both vectors, on the host. It returns a kola_status.
template <class Work>
PetscErrorCode with_arrays(Vec y, Vec x, const Work& work) {
  PetscInt size = 0;
  PetscScalar* result = nullptr;
  const PetscScalar* source = nullptr;
  PetscCall(VecGetLocalSize(x, &size));
  PetscCall(VecGetArrayRead(x, &source));
  PetscCall(VecGetArray(y, &result));
  const kola_status status = work(scalars(result, size), scalars(source, size));
  PetscCall(VecRestoreArray(y, &result));
  PetscCall(VecRestoreArrayRead(x, &source));
  return checked(status);
}

/// Kola's options by their keys.
using Settings = std::map<std::string, std::string>;

/// Adds those that the database has as -<the owner's prefix>kola_<key>. An underscore may stand for a key's dot.
PetscErrorCode read_settings(PetscObject owner, Settings& settings);

PetscErrorCode apply_settings(kola_solver* solver, const Settings& settings);

/// Writes lines of text, if the viewer takes text.
PetscErrorCode print(PetscViewer viewer, const std::string& text);

}  // namespace kola::petsc
