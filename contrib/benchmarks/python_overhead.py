"""What a solve costs from Python beyond the C++ call that it makes, for each package of arrays that is installed.

python python_overhead.py [cpu|cuda] [SIDE]...
"""

import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pykola
import scipy.sparse


def packages(device: str) -> Iterator[tuple[str, Callable[[np.ndarray], Any]]]:
    if device == "cpu":
        yield "NumPy", np.asarray
    elif find_spec("cupy"):
        yield "CuPy", import_module("cupy").asarray
    if find_spec("torch"):
        yield "PyTorch", lambda array: import_module("torch").tensor(array, device=device)
    if find_spec("jax"):
        jax = import_module("jax")
        jax.config.update("jax_enable_x64", True)
        yield "JAX", lambda array: jax.device_put(array, jax.devices(device)[0])


def milliseconds(solver: pykola.Solver, b: Any) -> tuple[float, float]:
    """The medians of the C++ solve, and of what Python adds."""
    runs = []
    for _ in range(21):
        start = time.perf_counter()
        inside = solver.solve(b)[1].solve_seconds
        runs.append([inside, time.perf_counter() - start - inside])
    inside, added = 1e3 * np.median(runs, 0)
    return inside, added


def main(device: str = "cpu", *sides: str) -> None:
    for side in map(int, sides or ["20", "100"]):
        line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
        A = scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line, format="csr")
        for name, convert in packages(device):
            solver = pykola.Solver(pykola.CSR(convert(A.data), convert(A.indices), convert(A.indptr)))
            inside, added = milliseconds(solver, convert(np.ones(A.shape[0])))
            print(f"{A.shape[0]:9} rows  {name:8} {inside:8.3f} ms in C++  {added:6.3f} ms more")


if __name__ == "__main__":
    main(*sys.argv[1:])
