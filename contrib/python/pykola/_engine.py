"""One matrix and its solver in the library. It knows arrays only as Memory."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref, c_double, sizeof
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _c
from ._arrays import DEFAULT_STREAM, Array, Memory, is_traced, kind_of, memory_of
from ._callables import as_matrix
from ._devices import Context, context_on, library_for
from ._edges import EdgeHints
from ._hints import give_hints
from ._library import Handle
from ._matrices import create_matrix
from ._ranks import Ranks
from ._report import Report, read_report


class Values:
    """A matrix's values at one time, which an adjoint solve may need again after others have replaced them."""

    def __init__(self, array: Array) -> None:
        self.array = array
        self.is_replaced = False
        self._version = kind_of(array).version(array)
        if not is_traced(array):
            memory_of(array)  # waits for JAX now, which under a lock could mean waiting for a solve that needs it

    def memory(self) -> Memory:
        version = kind_of(self.array).version(self.array)
        if version != self._version or (version is None and self.is_replaced):
            raise RuntimeError(
                "this needs the values of an earlier solve, which may since have been overwritten. Give each solve a "
                "tensor or JAX array of its own, as in solve(b, values=...)."
            )
        return memory_of(self.array)


@dataclass
class Recipe:
    """All that a setup needs but the arrays."""

    size: int
    dtype: np.dtype
    device: object
    ranks: Ranks | None
    options: dict[str, str]
    callback: Callable[[int, float], object] | None
    operator: object = None
    preconditioner: object = None
    widths: dict[str, int] = field(default_factory=dict)
    edges: EdgeHints | None = None
    like: Array = None  # an array of the kind that callables take

    def has_callables(self) -> bool:
        return self.operator is not None or self.preconditioner is not None

    def new_vector(self) -> Array:
        return kind_of(self.like).zeros(self.size, self.dtype, self.like)


def option_texts(options: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in options.items():
        if isinstance(value, Mapping):
            yield from option_texts(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


class Engine:
    def __init__(self, recipe: Recipe, arrays: dict[str, Memory], others: list[Memory]) -> None:
        """`arrays` are the entries and the hints. The `others` only help to choose the device and the stream."""
        self.recipe = recipe
        memories = [*others, *arrays.values()]
        ranks = recipe.ranks
        library = self.library = library_for(recipe.device, memories, ranks.rank_on_node if ranks else 0)
        streams = (memory.stream for memory in memories if memory.stream and memory.gpu == library.gpu)
        stream = next(streams, DEFAULT_STREAM)
        with library.turn():
            self.context = Context(library, stream, ranks.transport(library)) if ranks else context_on(library, stream)
            self.context.take(*memories)
            self._matrix = self._make_matrix(arrays)
            if recipe.edges is not None:
                recipe.edges.give(self.context, self._matrix, arrays)
            give_hints(library, self._matrix, arrays, recipe.widths)
            self._solver = Handle(library, "solver", "solver_create", self._matrix)
            self._preconditioner: Handle | None = None
            self.set_options(recipe.options)
            self._give_callbacks()

    def set_options(self, options: dict[str, str]) -> None:
        self._preconditioner = None
        for key, value in options.items():
            self.library.call("solver_set", self._solver, key.encode(), value.encode())
            self.recipe.options[key] = value

    def set_up(self) -> None:
        with self.library.turn():
            self.library.call("solver_setup", self._solver)

    def update_values(self, values: Memory) -> None:
        with self.library.turn():
            self.context.take(values)
            self.library.call("matrix_update_values", self._matrix, values)

    def solve(self, x: Memory, b: Memory, transposed: bool) -> Report:
        with self.library.turn():
            self.context.take(x, b)
            self.library.call("solver_solve_transposed" if transposed else "solver_solve", self._solver, x, b)
            return self._report()

    def solve_many(self, count: int, x: Memory, b: Memory) -> list[Report]:
        with self.library.turn():
            self.context.take(x, b)
            self.library.call("solver_solve_many", self._solver, count, x, b)
            return [self._report(index) for index in range(count)]

    def modes(self, mass: dict[str, Memory], shift: float | None, results: tuple[Memory, Memory, Memory]) -> Report:
        """The `results` are the eigenvalues, vectors and residuals. Without arrays, the mass is the identity."""
        with self.library.turn():
            self.context.take(*mass.values(), *results)
            matrix = create_matrix(self.context, (self.recipe.size, self.recipe.size), mass) if mass else None
            nearest = None if shift is None else byref(c_double(shift))
            self.library.call("solver_modes", self._solver, matrix, results[0].size, nearest, *results)
            return self._report()

    def precondition(self, z: Memory, r: Memory) -> None:
        """It waits unless z has a stream that can."""
        with self.library.turn():
            self.context.take(z, r)
            if self._preconditioner is None:
                self._preconditioner = Handle(self.library, "matrix", "solver_preconditioner", self._solver)
            self.library.call("matrix_enqueue_multiply" if z.stream else "matrix_multiply", self._preconditioner, z, r)
            self.context.give(z)

    def _report(self, index: int = 0) -> Report:
        report = _c.Report()
        self.library.call("solver_report_of", self._solver, index, byref(report), sizeof(report))
        motion = np.empty(self.recipe.size, self.recipe.dtype) if report.has_free_motion else None
        if motion is not None:
            self.library.call("solver_free_motion", self._solver, memory_of(motion))
        return read_report(report, motion)

    def _make_matrix(self, arrays: dict[str, Memory]) -> Handle:
        recipe = self.recipe
        if recipe.operator is not None:
            return as_matrix(self.context, recipe.operator, recipe.size, recipe.dtype, recipe.new_vector, "A")
        return create_matrix(self.context, (recipe.size, recipe.size), arrays)

    def _give_callbacks(self) -> None:
        recipe, library = self.recipe, self.library
        if recipe.preconditioner is not None:
            self._inverse = as_matrix(
                self.context, recipe.preconditioner, recipe.size, recipe.dtype, recipe.new_vector, "the preconditioner"
            )
            library.call("solver_set_preconditioner", self._solver, self._inverse)
        if (callback := recipe.callback) is not None:
            self._monitor = _c.Monitor(library.guarded(lambda _, iteration, residual: callback(iteration, residual)))
            library.call("solver_set_monitor", self._solver, self._monitor, None)
        if recipe.ranks is None:  # several would have to agree in each iteration, and their launcher ends them anyway
            library.call("solver_set_stop", self._solver, library.should_stop, None)


class System:
    """Makes the Engine when it is first needed, and knows which values that holds."""

    def __init__(self, recipe: Recipe, arrays: dict[str, Array]) -> None:
        self.recipe = recipe
        self.arrays = arrays  # the pattern and the hints, but none that JAX traces
        self.engine: Engine | None = None
        self.loaded: object = None
        self._lock = threading.RLock()
        self._is_in_use = False

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        with self._lock:
            if self._is_in_use:
                raise RuntimeError("a callback cannot use the solver that calls it.")
            self._is_in_use = True
            try:
                yield
            finally:
                self._is_in_use = False

    def follow(self, *memories: Memory) -> None:
        """Unless the caller named a device, the first array on a GPU takes the solver there."""
        is_on_cpu = self.engine is not None and self.engine.library.gpu is None
        if is_on_cpu and self.recipe.device is None and any(memory.gpu is not None for memory in memories):
            self.engine = None

    def holding(self, values: Values | None, *others: Memory) -> Engine:
        self.follow(*others)
        if self.engine is None or self.loaded is not values:
            self.load(values, {} if values is None else {"values": values.memory()}, *others)
        assert self.engine is not None
        return self.engine

    def load(self, label: object, given: dict[str, Memory], *others: Memory) -> None:
        """New values keep the setup, and anything else that is `given` does not."""
        self.follow(*given.values())
        if self.engine is not None and given.keys() == {"values"}:
            self.engine.update_values(given["values"])
        else:
            self.engine = None
            memories = given | {name: memory_of(array) for name, array in self.arrays.items()}
            self.engine = Engine(self.recipe, memories, list(others))
        self.loaded = label
