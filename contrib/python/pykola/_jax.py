"""Solves that JAX traces. They run as callbacks on its own buffers, and custom_linear_solve differentiates them."""

import itertools
import weakref
from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.buffer_callback import buffer_callback

from ._arrays import JAX, Array, Memory, Stream, is_traced, memory_at, memory_of
from ._devices import context_on, library_for
from ._engine import System, Values
from ._report import ConvergenceError, TracedReport

if TYPE_CHECKING:
    from ._solver import Solver

_tickets = itertools.count(1)

# JAX's caches keep a callback, and so its System, long after the Solver is gone. Only the latest of those orphans keep
# their setup, which an adjoint solve or the next call of a compiled function may use. The others would make it again.
_orphans: weakref.WeakSet[System] = weakref.WeakSet()
_latest: deque[System] = deque(maxlen=2)


def _release_if_unused(system: System) -> None:
    if system in _orphans and system not in _latest:
        system.engine = None


def _note_use(system: System) -> None:
    if system not in _latest:
        oldest = _latest[0] if _latest else system
        _latest.append(system)
        _release_if_unused(oldest)


def _orphan(system: System) -> None:
    _orphans.add(system)
    _release_if_unused(system)


def _memory(call: Any, buffer: Any) -> Memory:
    size, dtype = int(np.prod(buffer.shape)), np.dtype(buffer.dtype)
    place, gpu = buffer.__dlpack_device__()
    if place == 1:  # DLPack's number for the CPU
        return memory_at(np.asarray(buffer).ctypes.data, size, dtype)
    return memory_at(buffer.__cuda_array_interface__["data"][0], size, dtype, gpu=gpu, stream=Stream(call.stream))


def _copy(to: Memory, source: Memory) -> None:
    context_on(library_for(None, [to, source])).copy(to, source)


def _issue_ticket(call: Any, ticket: Any, _: dict[str, Any]) -> None:
    """A new number for each run, by which a solve and its adjoint know that they have the same arrays."""
    _copy(_memory(call, ticket), memory_of(np.array([next(_tickets) % 2**31], np.int32)))


def _run(
    system: System,
    values: Values | None,
    check: bool,
    transposed: bool,
    call: Any,
    results: Any,
    *operands: Any,
) -> None:
    (x, outcome), (b, guess, ticket, traced) = jax.tree.map(partial(_memory, call), (results, operands))
    _copy(x, guess)
    with system.exclusively():
        _note_use(system)
        system.follow(b)
        if traced:
            number = np.zeros(1, np.int32)
            _copy(memory_of(number), ticket)
            if system.engine is None or system.loaded != number[0]:
                given = traced if values is None else traced | {"values": values.memory()}
                system.load(int(number[0]), given, b)
        engine = system.engine if traced else system.holding(values, b)
        assert engine is not None
        report = engine.solve(x, b, transposed)
    if check and not report.converged:
        raise ConvergenceError(report, None)
    _copy(outcome, memory_of(np.array([report.converged, report.iterations, report.relative_residual], np.float32)))


def _product(arrays: dict[str, Array], transposed: bool, x: Array) -> Array:
    """JAX evaluates only its derivative in the values, and so needs none if those are constant."""
    if not is_traced(arrays.get("values")):
        return x
    values, columns = arrays["values"], jnp.asarray(arrays["columns"])
    rows = arrays.get("rows")
    if rows is None:
        rows = jnp.repeat(jnp.arange(len(x)), jnp.diff(arrays["offsets"]), total_repeat_length=len(values))
    if transposed:
        rows, columns = columns, rows
    return jax.ops.segment_sum(values * x[columns], rows, len(x))


def solve(solver: "Solver", values: Values | None, b: Array, x0: Array, transposed: bool) -> tuple[Array, TracedReport]:
    system = solver._system
    if system.recipe.has_callables() or solver._ranks is not None:
        raise TypeError("JAX can trace only a solve on one rank, with no function as operator or preconditioner.")
    JAX.require_type(solver.dtype)
    weakref.finalize(solver, _orphan, system).atexit = False
    arrays = solver._arrays | ({} if values is None else {"values": values.array})
    traced = jax.lax.stop_gradient({name: array for name, array in arrays.items() if is_traced(array)})
    number = jax.ShapeDtypeStruct((1,), np.int32)
    ticket = (
        buffer_callback(_issue_ticket, number, vmap_method="sequential")(traced) if traced else np.zeros(1, np.int32)
    )
    results = jax.ShapeDtypeStruct(b.shape, b.dtype), jax.ShapeDtypeStruct((3,), np.float32)

    def inverse(flipped: bool, start: Array, _: object, load: Array) -> tuple[Array, Array]:
        run = partial(_run, system, None if "values" in traced else values, solver._check, flipped)
        guess = jnp.zeros_like(load) if start is None else jax.lax.stop_gradient(start)
        x, outcome = buffer_callback(run, results, vmap_method="sequential")(load, guess, ticket, traced)
        return x, outcome

    forward, adjoint = partial(inverse, transposed, x0), partial(inverse, not transposed, None)
    product = partial(_product, arrays, transposed)
    x, outcome = jax.lax.custom_linear_solve(product, jnp.asarray(b), forward, adjoint, has_aux=True)
    return x, TracedReport(outcome[0] != 0, outcome[1].astype(np.int32), outcome[2])
