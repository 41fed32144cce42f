"""The Solver, and one solve."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from . import _edges, _hints
from ._arrays import Array, Memory, as_array, as_scalars, dtype_of, is_traced, kind_of, memory_of, scalar_for
from ._callables import is_operator
from ._engine import Engine, Recipe, System, Values, option_texts
from ._matrices import as_entries, is_sparse, pattern_of, require_same_pattern, rows_of
from ._operators import as_linear_operator
from ._ranks import Ranks
from ._report import ConvergenceError, Report


def _needs_gradient(values: Values | None, b: Array) -> bool:
    return any(getattr(array, "requires_grad", False) for array in (b, values and values.array))


class Solver:
    """A method and a preconditioner, chosen and set up once for many solves. As an operator it is A⁻¹.

    Args:
        A: A sparse matrix of SciPy, CuPy, PyTorch or JAX, or a `CSR` or `COO`. Or an operator: a function of a vector,
            or an object with `matvec`, which gets arrays of b's kind. Its type decides whether the solver works in
            float64, float32 or complex128.
        device: "cpu", "cuda" or "cuda:<number>". By default, where the arrays lie.
        comm: A communicator of mpi4py. A is then this rank's rows, with global columns, and all calls are collective.
        preconditioner: The name of one of Kola's, or an operator that approximates A⁻¹.
        callback: Called after each iteration with its number and the estimated relative residual.
        check: Whether a solve that does not converge raises `ConvergenceError`.
        **options: Kola's options, such as `rtol=1e-10` or `amg={"smoother": "jacobi"}`, and these hints:
            `coordinates`, with a row for each node or unknown; `fields`, with a number for each unknown;
            `near_nullspace`, `nullspace` and `left_nullspace`, with a column for each vector; and `second_field`, the
            unknowns that are pressures or multipliers. Edge elements take a sparse `gradient` with the
            `coordinates` of its columns, and face elements a `curl` too. For higher orders, an `edge_interpolation`,
            and for faces a `face_interpolation`, replace the coordinates and the gradient behind a curl.

    Raises:
        ValueError, TypeError: For bad input, with the cause.
    """

    _only_b: Array = None  # of a solver that is made for one solve

    def __init__(
        self,
        A: Any,
        *,
        device: object = None,
        comm: Any = None,
        preconditioner: Any = None,
        callback: Callable[[int, float], object] | None = None,
        check: bool = True,
        **options: Any,
    ) -> None:
        b = self._only_b
        hints = {name: hint for name in _hints.NAMES if (hint := options.pop(name, None)) is not None}
        matrices = {name: hint for name in _edges.NAMES if (hint := options.pop(name, None)) is not None}
        if not (is_operator(preconditioner) or is_sparse(preconditioner)):
            options, preconditioner = options | {"preconditioner": preconditioner}, None
        self._check = check
        self._ranks = Ranks(comm) if comm is not None else None
        self._values: Values | None = None
        with self._agreement():
            if not is_sparse(A) and not is_operator(A):
                raise TypeError(f"A must be a sparse matrix or an operator, not a {type(A).__name__}.")
            if not is_sparse(A) and not hasattr(A, "shape") and b is None:
                raise TypeError("a Solver's operator needs a shape, as a LinearOperator has. solve takes any function.")
            size = rows_of(A) if is_sparse(A) or hasattr(A, "shape") else len(b)
        self._share = self._ranks.share(size) if self._ranks else (0, None)
        with self._agreement():
            entries = as_entries(A, *self._share) if is_sparse(A) else None
            own = dtype_of(entries.values) if entries else getattr(A, "dtype", None)
            dtype = scalar_for(*([] if own is None else [np.dtype(own)]), *([] if b is None else [dtype_of(b)]))
            arrays, widths = _hints.flatten_hints(hints, size, dtype)
            edges = None
            if matrices:
                points = np.shape(hints["coordinates"]) if widths.pop("coordinates", None) else None
                place = (comm.rank, comm.size) if comm is not None else (0, 1)
                more, edges = _edges.flatten_edge_hints(matrices, points, dtype, *place)
                arrays |= more
            if entries:
                self._values = Values(as_scalars(entries.values, dtype, "A"))
                arrays |= pattern_of(entries)
        if b is None:  # the caller may yet sort or overwrite them in place
            arrays = {name: kind_of(array).copy(array) for name, array in arrays.items()}
        self._arrays = arrays
        texts = dict(option_texts(options))
        recipe = Recipe(
            size, dtype, device, self._ranks, texts, callback, None if entries else A, preconditioner, widths, edges
        )
        self._system = System(recipe, {name: array for name, array in arrays.items() if not is_traced(array)})
        if b is None and not recipe.has_callables() and not self._is_traced(self._values):
            self._system.holding(self._values).set_up()

    @property
    def shape(self) -> tuple[int, int]:
        """Of this rank's share."""
        return self._system.recipe.size, self._system.recipe.size

    @property
    def dtype(self) -> np.dtype:
        return self._system.recipe.dtype

    def solve(self, b: Array, x0: Array = None, *, values: Any = None, transposed: bool = False) -> tuple[Array, Any]:
        """Solves A x = b, and returns x, of b's kind, and the `Report`. Under PyTorch and JAX, x is differentiable in b
        and in the values. The columns of a two-dimensional b are solved for together, and get a list of reports.

        Args:
            x0: The first guess, which is left as it is. By default zero.
            values: Passed to `update_values` first. This is the way for values that JAX traces, which are not kept.
            transposed: Whether to solve Aᵀx = b instead, not conjugated.

        Raises:
            ConvergenceError: Unless the solver was made with `check=False`.
        """
        with self._agreement():
            b, x0 = self._vectors(b, "b"), None if x0 is None else self._vectors(x0, "x0")
            if x0 is not None and x0.shape != b.shape:
                raise ValueError(f"x0 has the shape {tuple(x0.shape)}, but b has {tuple(b.shape)}.")
            current = self._values if values is None else self._as_values(values)
        if current is not None and not is_traced(current.array):
            self._replace_values(current)
        if b.ndim == 1:
            return self._solve_column(current, b, x0, transposed)
        if b.shape[1] > 1 and not (transposed or self._is_traced(current, b, x0) or _needs_gradient(current, b)):
            return self._solve_together(current, b, x0)
        pairs = [
            self._solve_column(current, b[:, j], x0 if x0 is None else x0[:, j], transposed) for j in range(b.shape[1])
        ]
        return kind_of(b).module.stack([x for x, _ in pairs], 1) if pairs else b, [report for _, report in pairs]

    def update_values(self, values: Any) -> None:
        """Takes a matrix with the same pattern, or only its values, in the order of the first one's. The next solve
        keeps, refreshes or rebuilds the preconditioner, whichever it expects to be fastest."""
        with self._agreement():
            current = self._as_values(values)
            if is_traced(current.array):
                raise TypeError("update_values cannot keep values that JAX traces. Pass them as solve(b, values=...).")
        self._replace_values(current)

    def set_options(self, **options: Any) -> None:
        """Changes options. The setup survives those that only say when to stop, such as `rtol`."""
        texts = dict(option_texts(options))
        with self._system.exclusively():
            if self._system.engine is not None:
                self._system.engine.set_options(texts)
            self._system.recipe.options |= texts

    def matvec(self, b: Array) -> Array:
        """A⁻¹b"""
        return self.solve(b)[0]

    def rmatvec(self, b: Array) -> Array:
        """A⁻ᴴb"""
        return self.solve(as_array(b, "b").conj(), transposed=True)[0].conj()

    def __matmul__(self, b: Array) -> Array:
        return self.matvec(b)

    def precondition(self, r: Array) -> Array:
        """Applies the preconditioner once. On a GPU it does not wait, if r is CuPy's or PyTorch's."""
        with self._agreement():
            r = as_scalars(self._vectors(r, "r"), self.dtype, "r")
        with self._system.exclusively():
            self._system.recipe.like = r
            z, source = kind_of(r).zeros(self.shape[0], self.dtype, r), memory_of(r)
            self._system.holding(self._values, source).precondition(memory_of(z), source)
        return z

    def aslinearoperator(self) -> Any:
        """A⁻¹ as a LinearOperator, such as the `OPinv` of `eigsh`: CuPy's if the matrix was, and else SciPy's."""
        return as_linear_operator(self, self.matvec, self.rmatvec, self._values)

    def aspreconditioner(self) -> Any:
        """The preconditioner alone as such a LinearOperator, for the `M` of `cg` or `gmres`."""
        return as_linear_operator(self, self.precondition, None, self._values)

    def _agreement(self) -> AbstractContextManager[None]:
        return self._ranks.agreement() if self._ranks else nullcontext()

    def _is_traced(self, values: Values | None, *vectors: Array) -> bool:
        return len(self._system.arrays) < len(self._arrays) or any(map(is_traced, (values and values.array, *vectors)))

    def _vectors(self, thing: object, name: str) -> Array:
        array = as_array(thing, name)
        if array.ndim not in (1, 2) or array.shape[0] != self.shape[0]:
            raise ValueError(f"{name} has the shape {tuple(array.shape)}, but A has {self.shape[0]} rows.")
        if dtype_of(array).kind == "c" and self.dtype.kind != "c":
            raise TypeError(f"{name} is complex, but the solver was made for {self.dtype}. Make it from a complex A.")
        return array

    def _as_values(self, values: Any) -> Values:
        if self._values is None:
            raise TypeError("A is an operator, which has no values.")
        if is_sparse(values):
            entries = as_entries(values, *self._share)
            pattern = {name: array for name, array in pattern_of(entries).items() if not is_traced(array)}
            require_same_pattern(self._system.arrays, pattern)
            values = entries.values
        array = as_scalars(values, self.dtype, "the values")
        if array.shape != self._values.array.shape:
            raise ValueError(f"there are {len(array)} values, but the matrix has {len(self._values.array)} entries.")
        return Values(array)

    def _replace_values(self, values: Values) -> None:
        if self._values is None or values is self._values:
            return
        with self._system.exclusively():
            if self._system.engine is not None:
                self._system.holding(values)
            self._values.is_replaced, self._values = True, values

    def _solve_column(self, values: Values | None, b: Array, x0: Array, transposed: bool) -> tuple[Array, Any]:
        b, x0 = as_scalars(b, self.dtype, "b"), x0 if x0 is None else as_scalars(x0, self.dtype, "x0")
        if self._is_traced(values, b, x0):
            from . import _jax

            return _jax.solve(self, values, b, x0, transposed)
        if _needs_gradient(values, b):
            from . import _torch

            return _torch.solve(self, values, b, x0, transposed)
        return self._solve_now(values, b, x0, transposed)

    def _solve_now(self, values: Values | None, b: Array, x0: Array, transposed: bool) -> tuple[Array, Report]:
        x, report = self._run(values, b, x0, lambda engine, result, load: engine.solve(result, load, transposed))
        if self._check and not report.converged:
            raise ConvergenceError(report, x)
        return x, report

    def _solve_together(self, values: Values | None, b: Array, x0: Array) -> tuple[Array, list[Report]]:
        size, count = b.shape
        loads, guess = as_scalars(b.T, self.dtype, "b"), x0 if x0 is None else as_scalars(x0.T, self.dtype, "x0")
        x, reports = self._run(values, loads, guess, lambda engine, *arrays: engine.solve_many(count, *arrays))
        x = x.reshape(count, size).T
        for column, report in enumerate(reports):
            if self._check and not report.converged:
                raise ConvergenceError(report, x[:, column])
        return x, reports

    def _run(
        self, values: Values | None, b: Array, x0: Array, solve: Callable[[Engine, Memory, Memory], Any]
    ) -> tuple[Array, Any]:
        x = kind_of(b).zeros(len(b), self.dtype, b)
        result, load, guess = memory_of(x), memory_of(b), x0 if x0 is None else memory_of(x0)
        with self._system.exclusively():
            self._system.recipe.like = x
            engine = self._system.holding(values, load)
            if guess is not None:
                engine.context.copy(result, guess)
            return x, solve(engine, result, load)
