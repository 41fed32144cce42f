"""A solver's products as the LinearOperator of SciPy or CuPy."""

from importlib import import_module
from typing import Any

from ._arrays import CUPY, kind_of
from ._callables import Function
from ._engine import Values


def as_linear_operator(solver: Any, product: Function, adjoint: Function | None, values: Values | None) -> Any:
    is_cupy = values is not None and kind_of(values.array) is CUPY
    linalg = import_module("cupyx.scipy.sparse.linalg" if is_cupy else "scipy.sparse.linalg")
    return linalg.LinearOperator(solver.shape, matvec=product, rmatvec=adjoint, dtype=solver.dtype)
