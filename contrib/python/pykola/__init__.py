"""Sparse solvers for finite-element systems, on GPUs and CPUs.

    x, report = pykola.solve(A, b, coordinates=xyz)

A and b may come from SciPy and NumPy, CuPy, PyTorch or JAX, and x is of b's kind.
"""

from importlib.metadata import version

from ._calls import modes, solve
from ._devices import devices, release_memory
from ._matrices import COO, CSR
from ._report import ConvergenceError, Report, TracedReport
from ._solver import Solver

__all__ = [
    "COO",
    "CSR",
    "ConvergenceError",
    "Report",
    "Solver",
    "TracedReport",
    "devices",
    "modes",
    "release_memory",
    "solve",
]
__version__ = version("pykola")
