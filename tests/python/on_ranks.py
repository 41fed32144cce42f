"""What test_ranks.py runs on each of three ranks, of which the last has no rows."""

import sys

import numpy as np
import pykola
import pytest
import scipy.sparse as sp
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

# Edges on a square grid, shared like the rows above, with a third of the vertices on each rank.
difference = sp.diags([-1.0, 1.0], [0, 1], shape=(35, 36))
gradient = sp.csr_matrix(sp.vstack([sp.kron(sp.eye(36), difference), sp.kron(difference, sp.eye(36))]))
gradient.eliminate_zeros()
curl = sp.hstack([-sp.kron(difference, sp.eye(35)), sp.kron(sp.eye(35), difference)])
edges = sp.csr_matrix(curl.T @ curl + 1e-4 * sp.eye(2520))
rows = [slice(0, 1000), slice(1000, 2520), slice(0, 0)][world.rank]
points = np.array_split(np.stack(np.divmod(np.arange(36**2), 36), 1), 3)[world.rank]
load, hints = random_vector(edges), {"gradient": gradient[rows], "coordinates": points}
x, report = pykola.solve(edges[rows], load[rows], auto={"direct": False}, **hints, **common)
assert report.preconditioner == "auxiliary" and report.iterations <= 30
assert relative_residual(edges, whole(x), load) <= 1e-8

for bad, words in (b[:3], "rows"), (b[own] * np.nan, "right-hand side"):
    with pytest.raises(ValueError, match=words):
        solver.solve(bad if world.rank == 1 else b[own])
print("done")
