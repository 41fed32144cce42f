"""Python functions as matrices of the library."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _c
from ._arrays import Array, Memory, as_scalars, memory_of
from ._devices import Context
from ._library import Handle
from ._matrices import is_sparse

Function = Callable[[Array], Array]


def is_operator(A: object) -> bool:
    return hasattr(A, "matvec") or callable(A)


def _products(A: Any, dtype: np.dtype) -> tuple[Function, Function | None]:
    """With A and with its transpose."""
    if is_sparse(A):
        return (lambda x: A @ x), (lambda x: A.T @ x)
    adjoint = getattr(A, "rmatvec", None)
    if adjoint is None or dtype.kind != "c":
        return getattr(A, "matvec", A), adjoint
    return A.matvec, lambda x: adjoint(x.conj()).conj()


def as_matrix(
    context: Context, A: Any, size: int, dtype: np.dtype, new_vector: Callable[[], Array], name: str
) -> Handle:
    """A is called with a new vector each time, which it may keep or overwrite."""

    def for_library(product: Function | None) -> Any:
        if product is None:
            return _c.Product()

        def multiply(_: None, y: _c.Array, x: _c.Array) -> None:
            argument = new_vector()
            context.copy(memory_of(argument), Memory(x))
            result = memory_of(as_scalars(product(argument), dtype, f"the result of {name}"))
            if result.size != size:
                raise ValueError(f"{name} returned {result.size} numbers, but must return {size}.")
            context.copy(Memory(y), result)

        return _c.Product(context.library.guarded(multiply))

    functions = [for_library(product) for product in _products(A, dtype)]
    arguments = [context, size, size, _c.TYPES[dtype], *functions, None]
    return Handle(context.library, "matrix", "matrix_create_callback", *arguments, callbacks=functions)
