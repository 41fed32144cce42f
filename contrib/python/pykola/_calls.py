"""The calls that set up, and then solve or find modes once."""

import operator
from typing import Any

import numpy as np

from ._arrays import Array, as_array, as_scalars, is_traced, kind_of, memory_of
from ._matrices import as_entries, is_sparse, pattern_of, read_entries, rows_of
from ._report import ConvergenceError
from ._solver import Solver


class _ForOneSolve(Solver):
    """b takes part in the choice of scalar, device and stream, and nothing is copied for later."""

    def __init__(self, A: Any, b: Array, **options: Any) -> None:
        self._only_b = as_array(b, "b")
        super().__init__(A, **options)
        del self._only_b

    def modes(self, M: Any, count: int, shift: float | None) -> tuple[np.ndarray, Array, np.ndarray, Any]:
        assert self._values is not None
        size, like, mass = self.shape[0], self._values.array, {}
        with self._agreement():
            if M is not None:
                if rows_of(M) != size:
                    raise ValueError(f"M has {rows_of(M)} rows, but K has {size}.")
                entries = as_entries(M, *self._share)
                mass = pattern_of(entries) | {"values": as_scalars(entries.values, self.dtype, "M")}
            if self._is_traced(self._values) or any(map(is_traced, mass.values())):
                raise TypeError("modes cannot be traced by JAX. Call it outside jit and grad.")
            if not 1 <= count <= (self._share[1] or size):
                raise ValueError(f"the count must lie between 1 and the number of rows, but is {count}.")
        values, vectors, residuals = (
            np.empty(count),
            kind_of(like).zeros(count * size, self.dtype, like),
            np.empty(count),
        )
        memories = {name: memory_of(array) for name, array in mass.items()}
        results = memory_of(values), memory_of(vectors), memory_of(residuals)
        report = self._system.holding(self._values, *memories.values()).modes(memories, shift, results)
        vectors = vectors.reshape(count, size).T
        if self._check and not report.converged:
            raise ConvergenceError(report, vectors)
        return values, vectors, residuals, report


def solve(A: Any, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Any]:
    """Sets up, solves A x = b once, and returns x, of b's kind, and the `Report`.

    It takes the arguments of `Solver` and of `Solver.solve`. The types of A and b together decide that of x.
    """
    transposed = options.pop("transposed", False)
    return _ForOneSolve(A, b, **options).solve(b, x0, transposed=transposed)


def modes(
    K: Any, M: Any = None, *, count: int, shift: float | None = None, full_output: bool = False, **options: Any
) -> tuple[Any, ...]:
    """The `count` lowest eigenpairs of K x = λ M x, or those nearest to the `shift`.

    Returns the ascending eigenvalues, as a NumPy array, and M-orthonormal vectors, as the columns of an array of K's
    kind. With `full_output`, the relative residuals and the `Report` follow. Without M, the mass is the identity. It
    takes the hints and options of `Solver`, of which `rtol` is 1e-6 by default.

    Raises:
        ValueError: If K or M is not Hermitian, M is indefinite, or there are fewer modes.
        ConvergenceError: Unless `check=False`.
    """
    if not is_sparse(K) or not (M is None or is_sparse(M)):
        raise TypeError("K and M must be sparse matrices.")
    results = _ForOneSolve(K, read_entries(K if M is None else M).values, **options).modes(
        M, operator.index(count), None if shift is None else float(shift)
    )
    return results if full_output else results[:2]
