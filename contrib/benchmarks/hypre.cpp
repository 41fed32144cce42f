// hypre's BoomerAMG, one V-cycle an application, under its own PCG or BiCGSTAB.
#include <array>
#include <numeric>

#include "benchmark.hpp"
#include "hypre_system.hpp"

namespace kola::benchmark {
namespace {

constexpr int hypre_iteration_limit = 500;

// The values are hypre's codes.
enum class Coarsening { pmis = 8, hmis = 10 };
enum class Relaxation { weighted_jacobi = 7, l1_symmetric = 8, l1_forward_backward = 13, l1_jacobi = 18 };

/// All interpolate by extended+i, truncated to 4 entries a row, and by multipass on an aggressive level.
struct BoomerSetting {
  const char* name;
  Coarsening coarsening;
  Relaxation relaxation;
  double strength;
  int aggressive_levels;
};

// The first is hypre's default.
constexpr std::array<BoomerSetting, 8> boomer_settings = {{
    {"HMIS, l1 Gauss-Seidel, strength 0.25", Coarsening::hmis, Relaxation::l1_forward_backward, 0.25, 0},
    {"HMIS, l1 Gauss-Seidel, strength 0.5", Coarsening::hmis, Relaxation::l1_forward_backward, 0.5, 0},
    {"HMIS, l1 symmetric Gauss-Seidel, strength 0.25", Coarsening::hmis, Relaxation::l1_symmetric, 0.25, 0},
    {"PMIS, weighted Jacobi, strength 0.25", Coarsening::pmis, Relaxation::weighted_jacobi, 0.25, 0},
    {"PMIS, l1 Jacobi, strength 0.25", Coarsening::pmis, Relaxation::l1_jacobi, 0.25, 0},
    {"aggressive HMIS, l1 Gauss-Seidel, strength 0.25", Coarsening::hmis, Relaxation::l1_forward_backward, 0.25, 1},
    {"aggressive HMIS, l1 Gauss-Seidel, strength 0.5", Coarsening::hmis, Relaxation::l1_forward_backward, 0.5, 1},
    {"aggressive PMIS, weighted Jacobi, strength 0.25", Coarsening::pmis, Relaxation::weighted_jacobi, 0.25, 1},
}};

bool annihilates_constants(const System& system) {
  const gallery::Problem& part = system.part;
  const double* values = part.values.data();
  bool all_zero = true;
  for (Index i = 0; i < system.rows && all_zero; ++i)
    all_zero = std::accumulate(values + part.offsets[i], values + part.offsets[i + 1], 0.0) == 0;
  return largest_on(system.team, all_zero ? 0 : 1) == 0;
}

HypreOwner<HYPRE_Solver> make_boomer(const BoomerSetting& setting, const System& system) {
  constexpr int coarsest_level = 3;
  const int block_size = system.part.block_size;
  constexpr int extended_plus_i = 6;
  HYPRE_Solver amg = nullptr;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetNumFunctions(amg, block_size);
  HYPRE_BoomerAMGSetCoarsenType(amg, static_cast<int>(setting.coarsening));
  HYPRE_BoomerAMGSetStrongThreshold(amg, setting.strength);
  HYPRE_BoomerAMGSetAggNumLevels(amg, setting.aggressive_levels);
  HYPRE_BoomerAMGSetInterpType(amg, extended_plus_i);
  HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
  HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
  // The default sweeps forward on the way down and backward on the way up. Naming it would sweep forward on both.
  if (setting.relaxation != Relaxation::l1_forward_backward)
    HYPRE_BoomerAMGSetRelaxType(amg, static_cast<int>(setting.relaxation));
  // In a solid, the spectrum of D⁻¹A reaches past 2 / 0.7.
  if (setting.relaxation == Relaxation::weighted_jacobi) HYPRE_BoomerAMGSetRelaxWt(amg, block_size == 1 ? 0.7 : 0.5);
  // Elimination, the default there, would divide by a rounding error.
  if (annihilates_constants(system))
    HYPRE_BoomerAMGSetCycleRelaxType(amg, static_cast<int>(Relaxation::l1_symmetric), coarsest_level);
  return {amg, HYPRE_BoomerAMGDestroy};
}

struct HypreKrylov {
  HypreOwner<HYPRE_Solver> handle;
  HYPRE_PtrToParSolverFcn setup;
  HYPRE_PtrToParSolverFcn solve;
  HYPRE_Int (*count_iterations)(HYPRE_Solver, HYPRE_Int*);
};

HypreKrylov make_hypre_pcg(HYPRE_Solver amg) {
  HYPRE_Solver pcg = nullptr;
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &pcg);
  HYPRE_PCGSetTol(pcg, tolerance);
  HYPRE_PCGSetTwoNorm(pcg, 1);
  HYPRE_PCGSetRecomputeResidual(pcg, 1);  // before it stops, as Kola does
  HYPRE_PCGSetMaxIter(pcg, hypre_iteration_limit);
  HYPRE_ParCSRPCGSetPrecond(pcg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  return {{pcg, HYPRE_ParCSRPCGDestroy}, HYPRE_ParCSRPCGSetup, HYPRE_ParCSRPCGSolve, HYPRE_PCGGetNumIterations};
}

HypreKrylov make_hypre_bicgstab(HYPRE_Solver amg) {
  HYPRE_Solver bicgstab = nullptr;
  HYPRE_ParCSRBiCGSTABCreate(MPI_COMM_WORLD, &bicgstab);
  HYPRE_BiCGSTABSetTol(bicgstab, tolerance);
  HYPRE_BiCGSTABSetMaxIter(bicgstab, hypre_iteration_limit);
  HYPRE_ParCSRBiCGSTABSetPrecond(bicgstab, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  return {{bicgstab, HYPRE_ParCSRBiCGSTABDestroy},
          HYPRE_ParCSRBiCGSTABSetup,
          HYPRE_ParCSRBiCGSTABSolve,
          HYPRE_BiCGSTABGetNumIterations};
}

Outcome solve_with_hypre(const BoomerSetting& setting, const System& system, const HypreSystem& copy,
                         Vector<double>& x) {
  const HypreOwner<HYPRE_Solver> amg = make_boomer(setting, system);
  const HypreKrylov krylov = system.symmetric ? make_hypre_pcg(amg.get()) : make_hypre_bicgstab(amg.get());
  const auto seconds_in = [&](HYPRE_PtrToParSolverFcn stage) {
    return seconds_of(system.team, [&] { stage(krylov.handle.get(), copy.matrix(), copy.rhs(), copy.solution()); });
  };
  HYPRE_ParVectorSetConstantValues(copy.solution(), 0);
  const double setup = seconds_in(krylov.setup);
  const double solve = seconds_in(krylov.solve);
  HYPRE_ClearAllErrors();  // A setting may fail. The recomputed residual tells.

  HYPRE_Int iterations = 0;
  krylov.count_iterations(krylov.handle.get(), &iterations);
  copy.copy_solution(x.data());
  return {setup, solve, static_cast<int>(iterations)};
}

}  // namespace

std::vector<Contestant> hypre_contestants(const System& system) {
  const auto copy = std::make_shared<const HypreSystem>(system.part);
  std::vector<Contestant> contestants;
  contestants.reserve(boomer_settings.size());
  for (const BoomerSetting& setting : boomer_settings)
    contestants.push_back({setting.name, [setting, copy, &system](Vector<double>& x) {
                             return solve_with_hypre(setting, system, *copy, x);
                           }});
  return contestants;
}

}  // namespace kola::benchmark
