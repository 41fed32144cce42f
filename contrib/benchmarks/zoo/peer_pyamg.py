"""PyAMG's smoothed aggregation with its defaults, under CG or GMRES. It takes the arguments of `kola solve`."""

import argparse
import json
import time

import numpy as np
import pyamg
import scipy.io
from numpy.typing import NDArray

TOLERANCE = 1e-8


def rigid_body_modes(points: NDArray) -> NDArray:
    """For three displacements at each node, from a point for each row."""
    directions = np.eye(3)[np.arange(len(points)) % 3]
    return np.c_[directions, np.cross(points - points.mean(axis=0), directions)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("matrix", "--rhs", "--near-nullspace", "--coordinates", "--gradient", "--curl"):
        parser.add_argument(name, type=scipy.io.mmread)
    files, _ = parser.parse_known_args()
    A, b, modes = files.matrix.tocsr(), files.rhs.ravel(), files.near_nullspace
    is_hermitian = abs(A - A.conj().T).max() <= 1e-12 * abs(A).max()
    method = "cg" if is_hermitian and A.diagonal().real.min() > 0 else "gmres"
    if files.coordinates is not None and files.gradient is None:
        A, modes = A.tobsr((3, 3)), rigid_body_modes(files.coordinates)

    start = time.perf_counter()
    hierarchy = pyamg.smoothed_aggregation_solver(A, modes, symmetry="hermitian" if is_hermitian else "nonsymmetric")
    set_up = time.perf_counter()
    history: list[float] = []
    x = hierarchy.solve(b, tol=TOLERANCE, maxiter=500, accel=method, residuals=history)
    solved = time.perf_counter()
    is_solved = np.linalg.norm(b - A @ x) <= 10 * TOLERANCE * np.linalg.norm(b)
    report = {
        "status": "converged" if is_solved else "failed",
        "solver": method,
        "preconditioner": "amg",
        "iterations": len(history) - 1,
        "setup_seconds": set_up - start,
        "solve_seconds": solved - set_up,
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
