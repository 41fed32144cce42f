"""A cantilever under its own weight in DOLFINx, solved by GAMG, BoomerAMG and Kola in turn.

    PETSC_OPTIONS="-dll_append build/openmp/lib/libkola_petsc.so" python3 dolfinx_elasticity.py [CELLS_ACROSS]

Only the options differ between them.
"""

import sys
import time
from typing import Any

import numpy as np
import ufl
from dolfinx import fem, mesh
from dolfinx.fem import petsc
from mpi4py import MPI
from petsc4py import PETSc

CONTESTANTS = {
    "GAMG": "-ksp_type cg -pc_type gamg",
    "BoomerAMG": "-ksp_type cg -pc_type hypre -pc_hypre_boomeramg_strong_threshold 0.5 "
    "-pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i -pc_hypre_boomeramg_P_max 4",
    "-pc_type kola": "-ksp_type cg -pc_type kola",
    "-ksp_type kola": "-ksp_type kola",
}


def vector_space(beam: Any) -> Any:
    if hasattr(fem, "functionspace"):
        return fem.functionspace(beam, ("Lagrange", 1, (3,)))
    return fem.VectorFunctionSpace(beam, ("Lagrange", 1))  # before DOLFINx 0.7


def assemble(space: Any) -> tuple[Any, Any]:
    u, v = ufl.TrialFunction(space), ufl.TestFunction(space)
    stress = 2 * ufl.sym(ufl.grad(u)) + 1.5 * ufl.div(u) * ufl.Identity(3)
    clamp = fem.dirichletbc(np.zeros(3), fem.locate_dofs_geometrical(space, lambda x: np.isclose(x[0], 0)), space)
    A = petsc.assemble_matrix(fem.form(ufl.inner(stress, ufl.sym(ufl.grad(v))) * ufl.dx), bcs=[clamp])
    A.assemble()
    b = petsc.assemble_vector(fem.form(-1e-3 * v[2] * ufl.dx))
    b.ghostUpdate(addv=PETSc.InsertMode.ADD, mode=PETSc.ScatterMode.REVERSE)
    petsc.set_bc(b, [clamp])

    points = A.createVecRight()
    points.array[:] = space.tabulate_dof_coordinates().ravel()[: points.getLocalSize()]
    A.setNearNullSpace(PETSc.NullSpace().createRigidBody(points))
    return A, b


def solve(A: Any, b: Any, prefix: str, options: str) -> tuple[Any, int, float]:
    """x, the iterations, and the seconds of setup and solve."""
    options += " -ksp_rtol 1e-8 -ksp_norm_type unpreconditioned -ksp_error_if_not_converged"
    PETSc.Options().insertString(f" {options}".replace(" -", f" -{prefix}"))
    ksp = PETSc.KSP().create(A.comm)
    ksp.setOptionsPrefix(prefix)
    ksp.setOperators(A)
    ksp.setFromOptions()
    x = A.createVecRight()
    MPI.COMM_WORLD.Barrier()
    start = time.perf_counter()
    ksp.solve(b, x)
    result = x, ksp.getIterationNumber(), time.perf_counter() - start
    ksp.destroy()
    return result


def main() -> None:
    cells = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    beam = mesh.create_box(MPI.COMM_WORLD, [np.zeros(3), np.array([4.0, 1, 1])], [4 * cells, cells, cells])
    space = vector_space(beam)  # it owns the communicator of A, and so must outlive it
    A, b = assemble(space)
    PETSc.Sys.Print(f"{A.size[0]} rows on {A.comm.size} ranks, the better of two runs")
    for number, (name, options) in enumerate(CONTESTANTS.items()):
        x, iterations, seconds = min((solve(A, b, f"run{number}_", options) for _ in range(2)), key=lambda run: run[2])
        residual = (b - A * x).norm() / b.norm()
        PETSc.Sys.Print(f"{name:15} {iterations:4} iterations {seconds:8.3f} s   residual {residual:.1e}")
        assert residual < 2e-8


if __name__ == "__main__":
    main()
