"""What test_ranks.py runs on each of three ranks, of which the last has no rows."""

import sys

import numpy as np
import pykola
import pytest
from mpi4py import MPI
from systems import convection, laplacian, random_vector, relative_residual, with_dirichlet_rows

world = MPI.COMM_WORLD
own = [slice(0, 1000), slice(1000, 2500), slice(0, 0)][world.rank]
common = {"comm": world, "device": sys.argv[1]}


def whole(x):
    return np.concatenate(world.allgather(x))


for A in laplacian(50), with_dirichlet_rows(laplacian(50)), convection(50):
    b = random_vector(A)
    for options in {}, {"preconditioner": "amg"}, {"solver": "direct"}:
        solver = pykola.Solver(A[own], **options, **common)
        assert relative_residual(A, whole(solver @ b[own]), b) <= 1e-8
        solver.update_values(2 * A[own])
        assert relative_residual(2 * A.T, whole(solver.rmatvec(b[own])), b) <= 1e-8

assert relative_residual(A, whole(pykola.solve(A[own].tocsc(), b[own], **common)[0]), b) <= 1e-8
assert relative_residual(A, whole(pykola.solve(lambda x: A[own] @ whole(x), b[own], **common)[0]), b) <= 1e-8

entries = A.tocoo()
dealt = [part[world.rank :: 3] for part in (entries.data, entries.row, entries.col)]
assert relative_residual(A, whole(pykola.solve(pykola.COO(*dealt, len(b[own])), b[own], **common)[0]), b) <= 1e-8

for bad, words in (b[:3], "rows"), (b[own] * np.nan, "right-hand side"):
    with pytest.raises(ValueError, match=words):
        solver.solve(bad if world.rank == 1 else b[own])
print("done")
