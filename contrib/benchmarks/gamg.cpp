// PETSc's GAMG, with the rigid-body modes of a solid, under its own CG or BiCGStab.
#include <petscksp.h>

#include <array>
#include <memory>

#include "benchmark.hpp"
#include "teams.hpp"

#if defined(PETSC_USE_COMPLEX) || !defined(PETSC_USE_REAL_DOUBLE)

std::vector<kola::benchmark::Contestant> kola::benchmark::gamg_contestants(const System& /*system*/) { return {}; }

#else

namespace kola::benchmark {
namespace {

// The first is PETSc's default.
constexpr std::array<const char*, 4> gamg_settings = {
    "-pc_type gamg",
    "-pc_type gamg -pc_gamg_threshold 0.02",
    "-pc_type gamg -mg_levels_ksp_type richardson -mg_levels_pc_type sor -mg_levels_ksp_max_it 1",
    "-pc_type gamg -mg_levels_ksp_type richardson -mg_levels_pc_type sor -mg_levels_ksp_max_it 1 -pc_gamg_agg_nsmooths "
    "0",
};

void check(PetscErrorCode code) {
  if (code != 0) throw SetupError("PETSc failed with code ", static_cast<int>(code), ". Try --kola-only.");
}

/// Destroys a handle of PETSc's with its scope.
template <class Handle, PetscErrorCode (*destroy)(Handle*)>
struct Scoped {
  Scoped() = default;
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { destroy(&handle); }

  Handle handle = nullptr;
};

struct PetscVector : Scoped<Vec, VecDestroy> {
  /// Over these entries, without a copy.
  PetscVector(const double* entries, std::size_t count, int block_size) {
    check(VecCreateMPIWithArray(PETSC_COMM_WORLD, block_size, static_cast<PetscInt>(count), PETSC_DECIDE, entries,
                                &handle));
  }
};

struct PetscMatrix : Scoped<Mat, MatDestroy> {
  explicit PetscMatrix(const System& system) {
    const gallery::Problem& part = system.part;
    const std::vector<PetscInt> offsets(part.offsets.begin(), part.offsets.end());
    const std::vector<PetscInt> columns(part.columns.begin(), part.columns.end());
    check(MatCreate(PETSC_COMM_WORLD, &handle));
    check(MatSetSizes(handle, system.rows, system.rows, PETSC_DECIDE, PETSC_DECIDE));
    check(MatSetBlockSize(handle, part.block_size));
    check(MatSetType(handle, MATAIJ));
    check(MatSeqAIJSetPreallocationCSR(handle, offsets.data(), columns.data(), part.values.data()));
    check(MatMPIAIJSetPreallocationCSR(handle, offsets.data(), columns.data(), part.values.data()));
    if (system.symmetric) check(MatSetOption(handle, MAT_SPD, PETSC_TRUE));
    if (!system.has_coordinates) return;
    const PetscVector points(part.coordinates.data(), part.coordinates.size(), 3);
    Scoped<MatNullSpace, MatNullSpaceDestroy> modes;
    check(MatNullSpaceCreateRigidBody(points.handle, &modes.handle));
    check(MatSetNearNullSpace(handle, modes.handle));
  }
};

Outcome solve_with_gamg(const char* setting, const System& system, Vector<double>& x) {
  constexpr PetscInt iteration_limit = 500;
  constexpr double margin = 0.95;  // since PETSc does not recompute its residual
  const PetscMatrix A(system);
  const PetscVector b(system.part.rhs.data(), system.rows, system.part.block_size);
  const PetscVector solution(x.data(), system.rows, system.part.block_size);
  Scoped<KSP, KSPDestroy> ksp;
  check(PetscOptionsClear(nullptr));
  check(PetscOptionsInsertString(nullptr, setting));
  check(KSPCreate(PETSC_COMM_WORLD, &ksp.handle));
  check(KSPSetOperators(ksp.handle, A.handle, A.handle));
  check(KSPSetType(ksp.handle, system.symmetric ? KSPCG : KSPBCGS));
  check(KSPSetNormType(ksp.handle, KSP_NORM_UNPRECONDITIONED));
  check(KSPSetTolerances(ksp.handle, margin * tolerance, 0, PETSC_DEFAULT, iteration_limit));
  check(KSPSetFromOptions(ksp.handle));
  const double setup = seconds_of(system.team, [&] { check(KSPSetUp(ksp.handle)); });
  const double solve = seconds_of(system.team, [&] { check(KSPSolve(ksp.handle, b.handle, solution.handle)); });
  PetscInt iterations = 0;
  check(KSPGetIterationNumber(ksp.handle, &iterations));
  return {setup, solve, static_cast<int>(iterations)};
}

/// Runs PETSc while it lives. MPI has started by then, so PETSc leaves it running.
struct PetscLibrary {
  PetscLibrary() { check(PetscInitializeNoArguments()); }
  PetscLibrary(const PetscLibrary&) = delete;
  PetscLibrary& operator=(const PetscLibrary&) = delete;
  ~PetscLibrary() { PetscFinalize(); }
};

}  // namespace

std::vector<Contestant> gamg_contestants(const System& system) {
  start_mpi();
  const auto library = std::make_shared<const PetscLibrary>();
  std::vector<Contestant> contestants;
  contestants.reserve(gamg_settings.size());
  for (const char* setting : gamg_settings)
    contestants.push_back(
        {setting, [setting, library, &system](Vector<double>& x) { return solve_with_gamg(setting, system, x); }});
  return contestants;
}

}  // namespace kola::benchmark

#endif
