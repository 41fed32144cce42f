// The plug-in, from a C program that knows nothing of Kola. Each test solves on a grid with two unknowns at a node.
#include <petscksp.h>

#define EXPECT(condition) PetscCheck(condition, PETSC_COMM_SELF, PETSC_ERR_PLIB, "expected %s", #condition)

enum { side = 24, nodes = side * side };
typedef enum { grounded, drifting, floating } Physics;

static Mat A;
static Vec x, b;
static KSP ksp;

/// A Laplacian for each component, coupled within the nodes unless it floats. With several ranks, the last has no rows.
static PetscErrorCode assemble(MatType type, Physics physics) {
  PetscMPIInt rank, ranks;
  PetscInt first, end;
  PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
  PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  const PetscInt rows = ranks == 1 ? 2 * nodes : rank + 1 < ranks ? 2 * nodes / (ranks - 1) : 0;
  PetscCall(MatCreate(PETSC_COMM_WORLD, &A));
  PetscCall(MatSetSizes(A, rows, rows, 2 * nodes, 2 * nodes));
  PetscCall(MatSetType(A, type));
  PetscCall(MatSetBlockSize(A, 2));
  PetscCall(MatSetUp(A));
  PetscCall(MatGetOwnershipRange(A, &first, &end));
  for (PetscInt node = first / 2; node < end / 2; ++node) {
    const PetscInt i = node % side, j = node / side;
    const PetscInt others[] = {i > 0 ? node - 1 : -1, i + 1 < side ? node + 1 : -1, node - side,
                               j + 1 < side ? node + side : -1};
    PetscScalar own[] = {4, 0.001, 0.001, 4};
    if (physics == floating) own[0] = own[1] = own[2] = own[3] = 0;
    for (int k = 0; k < 4; ++k) {
      const PetscScalar weight = physics == drifting && k < 2 ? 1.3 - 0.6 * k : 1;
      const PetscScalar link[] = {-weight, 0, 0, -weight};
      if (others[k] < 0) continue;
      if (physics == floating) own[0] = own[3] += 1;
      PetscCall(MatSetValuesBlocked(A, 1, &node, 1, &others[k], link, INSERT_VALUES));
    }
    if (physics == floating) own[0] = own[3] += 1, own[1] = own[2] = -1;
    PetscCall(MatSetValuesBlocked(A, 1, &node, 1, &node, own, INSERT_VALUES));
  }
  PetscCall(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode make_solver(void) {
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(VecSetRandom(b, NULL));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
  PetscCall(KSPSetOperators(ksp, A, A));
  return KSPSetFromOptions(ksp);
}

static PetscErrorCode start(MatType type, Physics physics, const char* options) {
  PetscCall(KSPDestroy(&ksp));
  PetscCall(MatDestroy(&A));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&b));
  PetscCall(PetscOptionsClear(NULL));
  if (type == NULL) return 0;
  PetscCall(PetscOptionsInsertString(NULL, "-mat_ignore_lower_triangular -ksp_rtol 1e-9"));
  PetscCall(PetscOptionsInsertString(NULL, options));
  PetscCall(assemble(type, physics));
  return make_solver();
}

static PetscErrorCode expect_reason(KSPConvergedReason expected) {
  KSPConvergedReason reason;
  PetscCall(KSPSolve(ksp, b, x));
  PetscCall(KSPGetConvergedReason(ksp, &reason));
  PetscCheck(reason == expected, PETSC_COMM_SELF, PETSC_ERR_PLIB, "got %s", KSPConvergedReasons[reason]);
  return 0;
}

static PetscErrorCode measure(PetscErrorCode (*multiply)(Mat, Vec, Vec), PetscReal* residual, PetscReal* load) {
  Vec r;
  PetscCall(VecDuplicate(b, &r));
  PetscCall(multiply(A, x, r));
  PetscCall(VecAXPY(r, -1, b));
  PetscCall(VecNorm(r, NORM_2, residual));
  PetscCall(VecNorm(b, NORM_2, load));
  return VecDestroy(&r);
}

static PetscErrorCode expect_solution(PetscInt most_iterations) {
  PetscReal residual, load;
  PetscInt iterations;
  PetscCall(expect_reason(KSP_CONVERGED_RTOL));
  PetscCall(measure(MatMult, &residual, &load));
  PetscCall(KSPGetIterationNumber(ksp, &iterations));
  EXPECT(residual <= 1e-9 * load && iterations <= most_iterations);
  return 0;
}

static PetscErrorCode expect_in_view(const char* words) {
  static const char* const name = "kola_view.txt";
  char text[8192] = "";
  PetscMPIInt rank, ranks;
  PetscViewer viewer;
  char path[64];
  PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
  PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  PetscCall(PetscSNPrintf(path, sizeof path, "%d_%s", ranks, name));
  PetscCall(PetscViewerASCIIOpen(PETSC_COMM_WORLD, path, &viewer));
  PetscCall(KSPView(ksp, viewer));
  PetscCall(PetscViewerDestroy(&viewer));
  if (rank != 0) return 0;
  FILE* file = fopen(path, "r");
  EXPECT(fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0 && remove(path) == 0);
  PetscCheck(strstr(text, words) != NULL, PETSC_COMM_SELF, PETSC_ERR_PLIB, "no '%s' in\n%s", words, text);
  return 0;
}

static PetscErrorCode takes_each_format_and_follows_its_changes(void) {
  const MatType types[] = {MATAIJ, MATBAIJ, MATSBAIJ};
  const char* const ways[] = {"-ksp_type kola -kola_preconditioner amg",
                              "-ksp_type cg -ksp_norm_type unpreconditioned -pc_type kola -kola_preconditioner amg"};
  for (int k = 0; k < 6; ++k) {
    PetscCall(start(types[k / 2], grounded, ways[k % 2]));
    PetscCall(expect_solution(25));
    PetscCall(MatScale(A, 3));
    PetscCall(expect_solution(25));
    if (k % 2 == 0) PetscCall(expect_in_view("cg with preconditioner amg"));
    const PetscInt corner[] = {0, 2 * nodes - 1};
    PetscCall(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    for (int end = 0; end < 2; ++end) PetscCall(MatSetValue(A, corner[end], corner[1 - end], -0.5, INSERT_VALUES));
    PetscCall(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY));
    PetscCall(expect_solution(25));
  }
  return 0;
}

static PetscErrorCode solves_the_current_matrix_with_an_old_or_foreign_preconditioner(void) {
  PetscCall(start(MATAIJ, grounded, "-ksp_type kola -kola_preconditioner amg"));
  PetscCall(expect_solution(25));
  PetscCall(KSPSetReusePreconditioner(ksp, PETSC_TRUE));
  PetscCall(MatShift(A, 0.01));
  PetscCall(expect_solution(25));
  PetscCall(start(MATAIJ, drifting, "-ksp_type kola -pc_type jacobi"));
  PetscCall(expect_solution(500));
  return expect_in_view("fgmres");
}

static PetscErrorCode takes_what_the_field_split_is_told(void) {
  for (int by_sets = 0; by_sets < 2; ++by_sets) {
    PC pc;
    PetscCall(start(MATAIJ, grounded, "-ksp_type kola -kola_preconditioner split -kola_split_1_preconditioner ilu"));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCFieldSplitSetType(pc, PC_COMPOSITE_ADDITIVE));
    if (by_sets) {
      PetscInt first, end;
      IS rows;
      PetscCall(MatGetOwnershipRange(A, &first, &end));
      PetscCall(ISCreateStride(PETSC_COMM_WORLD, (end - first) / 4, first, 4, &rows));
      PetscCall(PCFieldSplitSetIS(pc, "quarter", rows));
      PetscCall(ISDestroy(&rows));
    } else {
      for (PetscInt field = 1; field >= 0; --field) PetscCall(PCFieldSplitSetFields(pc, "one", 1, &field, &field));
    }
    PetscCall(expect_solution(500));
    PetscCall(expect_in_view(by_sets ? "Block 1 has 864 rows, under ilu" : "Block 1 has 576 rows, under ilu"));
  }
  return 0;
}

static PetscErrorCode solves_for_a_matrix_of_right_hand_sides(void) {
  const char* const ways[] = {"-ksp_type kola", "-ksp_type kola -pc_type jacobi"};
  for (int k = 0; k < 2; ++k) {
    Mat loads, solutions, residuals;
    PetscInt rows;
    PetscReal residual, load;
    KSPConvergedReason reason;
    PetscCall(start(MATAIJ, grounded, ways[k]));
    PetscCall(MatGetLocalSize(A, &rows, NULL));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, PETSC_DECIDE, 2 * nodes, 5, NULL, &loads));
    PetscCall(MatSetRandom(loads, NULL));
    PetscCall(MatDuplicate(loads, MAT_COPY_VALUES, &solutions));
    PetscCall(KSPMatSolve(ksp, loads, solutions));
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    PetscCall(MatMatMult(A, solutions, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &residuals));
    PetscCall(MatAXPY(residuals, -1, loads, SAME_NONZERO_PATTERN));
    PetscCall(MatNorm(residuals, NORM_FROBENIUS, &residual));
    PetscCall(MatNorm(loads, NORM_FROBENIUS, &load));
    EXPECT(reason == KSP_CONVERGED_RTOL && residual <= 1e-9 * load);
    PetscCall(MatDestroy(&loads));
    PetscCall(MatDestroy(&solutions));
    PetscCall(MatDestroy(&residuals));
  }
  return 0;
}

static PetscErrorCode solves_with_the_transpose(void) {
  const char* const ways[] = {"-ksp_type kola", "-ksp_type kola -pc_type jacobi"};
  for (int k = 0; k < 2; ++k) {
    PetscReal residual, load;
    PetscCall(start(MATAIJ, drifting, ways[k]));
    PetscCall(KSPSolveTranspose(ksp, b, x));
    PetscCall(measure(MatMultTranspose, &residual, &load));
    EXPECT(residual <= 1e-9 * load);
  }
  return 0;
}

static PetscErrorCode reports_as_petsc_does(void) {
  PetscReal residual, load, reported;
  const PetscReal* history;
  PetscInt length;
  PetscCall(start(MATAIJ, grounded, "-ksp_type kola -kola_preconditioner jacobi -ksp_max_it 7"));
  PetscCall(KSPSetResidualHistory(ksp, NULL, 100, PETSC_TRUE));
  PetscCall(expect_reason(KSP_DIVERGED_ITS));
  PetscCall(measure(MatMult, &residual, &load));
  PetscCall(KSPGetResidualNorm(ksp, &reported));
  PetscCall(KSPGetResidualHistory(ksp, &history, &length));
  EXPECT(length == 8 && history[0] == load && history[7] == reported && PetscAbs(reported - residual) <= 1e-12 * load);

  PetscCall(KSPSetTolerances(ksp, 0, 1e-3, 1e5, 1000));
  PetscCall(expect_reason(KSP_CONVERGED_ATOL));
  PetscCall(KSPSetInitialGuessNonzero(ksp, PETSC_TRUE));
  PetscCall(expect_reason(KSP_CONVERGED_ATOL));
  PetscCall(KSPGetIterationNumber(ksp, &length));
  EXPECT(length == 0);

  PetscCall(VecScale(b, INFINITY));
  PetscCall(expect_reason(KSP_DIVERGED_NANORINF));
  PetscCall(start(MATAIJ, grounded, "-ksp_type kola"));
  PetscCall(MatScale(A, INFINITY));
  return expect_reason(KSP_DIVERGED_PC_FAILED);
}

static PetscErrorCode needs_a_null_space_for_a_load_that_is_out_of_balance(void) {
  MatNullSpace constants;
  PetscScalar sum;
  PetscCall(start(MATAIJ, floating, "-ksp_type kola"));
  PetscCall(expect_reason(KSP_DIVERGED_NULL));
  PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &constants));
  PetscCall(MatSetNullSpace(A, constants));
  PetscCall(expect_reason(KSP_CONVERGED_RTOL));
  PetscCall(VecSum(x, &sum));
  EXPECT(PetscAbsScalar(sum) < 1e-8);
  return MatNullSpaceDestroy(&constants);
}

static PetscErrorCode takes_options_under_a_prefix_and_refuses_unknown_ones(void) {
  PetscCall(
      start(MATAIJ, drifting, "-own_ksp_type kola -own_kola_solver gmres -own_kola_gmres_restart 9 -kola_solver cg"));
  PetscCall(KSPSetOptionsPrefix(ksp, "own_"));
  PetscCall(KSPSetFromOptions(ksp));
  PetscCall(expect_solution(500));
  PetscCall(expect_in_view("gmres with"));
  PetscCall(start(MATAIJ, drifting, "-ksp_type preonly -pc_type kola -kola_solver direct"));
  PetscCall(expect_reason(KSP_CONVERGED_ITS));
  PetscReal residual, load;
  PetscCall(measure(MatMult, &residual, &load));
  EXPECT(residual <= 1e-12 * load);

  PetscCall(start(MATAIJ, grounded, "-ksp_type kola -kola_solvent cg"));
  PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
  const PetscErrorCode error = KSPSetUp(ksp);
  PetscCall(PetscPopErrorHandler());
  EXPECT(error == PETSC_ERR_USER_INPUT);
  return 0;
}

#ifdef PETSC_HAVE_HYPRE
/// Edges on the grid: first those along x, and then those along y, each numbered by the node where it starts. The grid
/// wraps round, so only the edge constant vectors can tell its geometry.
static PetscErrorCode takes_what_hypre_is_told_of_edge_elements(void) {
  Mat gradient, curl;
  Vec constants[2];
  PC pc;
  PetscInt first, end;
  PetscCall(start(NULL, grounded, NULL));
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, 2 * nodes, nodes, 2, NULL, 2, NULL, &gradient));
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, nodes, 2 * nodes, 4, NULL, 4, NULL, &curl));
  for (int axis = 0; axis < 2; ++axis) PetscCall(MatCreateVecs(gradient, NULL, &constants[axis]));
  PetscCall(MatGetOwnershipRange(curl, &first, &end));
  for (PetscInt node = first; node < end; ++node) {
    const PetscInt next[] = {node - node % side + (node + 1) % side, (node + side) % nodes};
    const PetscInt loop[] = {node, nodes + next[0], next[1], nodes + node};
    PetscCall(MatSetValues(curl, 1, &node, 4, loop, (PetscScalar[]){1, 1, -1, -1}, INSERT_VALUES));
    for (int axis = 0; axis < 2; ++axis) {
      const PetscInt edge = axis * nodes + node;
      PetscCall(
          MatSetValues(gradient, 1, &edge, 2, (PetscInt[]){node, next[axis]}, (PetscScalar[]){-1, 1}, INSERT_VALUES));
      PetscCall(VecSetValue(constants[axis], edge, 1, INSERT_VALUES));
    }
  }
  for (int k = 0; k < 2; ++k) {
    PetscCall(MatAssemblyBegin(k == 0 ? gradient : curl, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(k == 0 ? gradient : curl, MAT_FINAL_ASSEMBLY));
    PetscCall(VecAssemblyBegin(constants[k]));
    PetscCall(VecAssemblyEnd(constants[k]));
  }
  PetscCall(MatTransposeMatMult(curl, curl, MAT_INITIAL_MATRIX, PETSC_DEFAULT, &A));
  PetscCall(MatShift(A, 1e-3));
  PetscCall(PetscOptionsInsertString(NULL, "-ksp_type kola -ksp_rtol 1e-9 -kola_auto_direct false"));
  PetscCall(make_solver());
  PetscCall(KSPGetPC(ksp, &pc));
  PetscCall(PCHYPRESetDiscreteGradient(pc, gradient));
  PetscCall(PCHYPRESetEdgeConstantVectors(pc, constants[0], constants[1], NULL));
  PetscCall(MatDestroy(&gradient));
  PetscCall(MatDestroy(&curl));
  for (int axis = 0; axis < 2; ++axis) PetscCall(VecDestroy(&constants[axis]));
  PetscCall(expect_solution(30));
  return expect_in_view("auxiliary");
}
#endif

int main(int argc, char** argv) {
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(takes_each_format_and_follows_its_changes());
  PetscCall(solves_the_current_matrix_with_an_old_or_foreign_preconditioner());
  PetscCall(takes_what_the_field_split_is_told());
  PetscCall(solves_for_a_matrix_of_right_hand_sides());
  PetscCall(solves_with_the_transpose());
  PetscCall(reports_as_petsc_does());
  PetscCall(needs_a_null_space_for_a_load_that_is_out_of_balance());
  PetscCall(takes_options_under_a_prefix_and_refuses_unknown_ones());
#ifdef PETSC_HAVE_HYPRE
  PetscCall(takes_what_hypre_is_told_of_edge_elements());
#endif
  PetscCall(start(NULL, grounded, NULL));
  return PetscFinalize();
}
