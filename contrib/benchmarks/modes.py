"""The lowest modes of the zoo's steel bracket by pykola, by SciPy's shift-invert Lanczos, and by its LOBPCG with PyAMG.

python modes.py [ROWS [COUNT]]
"""

import sys
import time
from collections.abc import Callable

import ngsolve as ng
import numpy as np
import pyamg
import pykola
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh, lobpcg
from zoo.assembly import free, matrix_of
from zoo.meshing import mesh_of
from zoo.shapes import bracket
from zoo.solids import solid

DENSITY = 7.85e-9  # t/mm³


def main(rows: int = 130_000, count: int = 20) -> None:
    mesh = mesh_of(bracket, rows / 3)
    system, space = solid(mesh, 1, {}), ng.H1(mesh, dirichlet="held")
    u, v = space.TnT()
    K, M = system.A, sp.kron(matrix_of(DENSITY * u * v * ng.dx)[free(space)][:, free(space)], sp.identity(3), "csr")

    def by_lobpcg() -> tuple[np.ndarray, np.ndarray]:
        multigrid = pyamg.smoothed_aggregation_solver(K.tobsr((3, 3)), B=system.near_nullspace)
        start = np.random.default_rng(0).standard_normal((K.shape[0], count + 4))
        # Its tolerance is absolute, so it gets the eigenvalue and the norms that make it 1e-6 for the last mode.
        tolerance = 1e-6 * answer[0][-1] * np.linalg.norm(M @ answer[1][:, -1])
        return lobpcg(K, start, M, multigrid.aspreconditioner(), tol=tolerance, maxiter=500, largest=False)

    contestants: dict[str, Callable[[], tuple[np.ndarray, ...]]] = {
        "pykola": lambda: pykola.modes(K, M, count=count, coordinates=system.coordinates),
        "lobpcg with PyAMG": by_lobpcg,
        "eigsh, shift-invert": lambda: eigsh(K, count, M, sigma=0, tol=1e-6),
    }
    answer = contestants["pykola"]()
    print(f"{K.shape[0]} rows, {count} modes")
    for name, find in contestants.items():
        start = time.perf_counter()
        values, vectors = find()
        seconds = time.perf_counter() - start
        lowest = np.argsort(values)[:count]
        inertia = M @ vectors[:, lowest] * values[lowest]
        residual = max(np.linalg.norm(K @ vectors[:, lowest] - inertia, axis=0) / np.linalg.norm(inertia, axis=0))
        print(
            f"{name:22}{seconds:8.1f} s, residual {residual:.1e}, last eigenvalue {values[lowest[-1]]:.8e}", flush=True
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
