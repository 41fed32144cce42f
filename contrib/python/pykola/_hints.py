"""What a caller knows of a matrix beyond its entries."""

import numpy as np

from . import _c
from ._arrays import JAX, Array, Memory, as_array, as_indices, as_scalars, is_traced, kind_of
from ._library import Handle, Library

NAMES = ("coordinates", "near_nullspace", "nullspace", "left_nullspace", "fields", "second_field")


def flatten_hints(given: dict[str, object], size: int, dtype: np.dtype) -> tuple[dict[str, Array], dict[str, int]]:
    """Each hint as the library takes it, and the number of columns that it had."""
    if "left_nullspace" in given and "nullspace" not in given:
        raise ValueError("left_nullspace needs a nullspace too.")
    arrays, widths = {}, {}
    for name, hint in given.items():
        if name in ("fields", "second_field"):
            arrays[name] = as_indices(hint, name)
            continue
        array = as_array(hint, name)
        table = array[:, None] if array.ndim == 1 else array
        is_points = name == "coordinates"
        if table.ndim != 2 or (table.shape[1] > 3 if is_points else table.shape[0] != size):
            layout = "a row of 1 to 3 numbers for each node" if is_points else f"a column of {size} for each vector"
            raise ValueError(f"{name} must have {layout}, but its shape is {tuple(array.shape)}.")
        widths[name] = table.shape[1]
        if is_points and kind_of(table) is JAX and table.dtype != np.float64 and not is_traced(table):
            table = np.asarray(table)  # JAX may have no float64 to convert to
        arrays[name] = as_scalars(table, np.dtype(np.float64), name) if is_points else as_scalars(table.T, dtype, name)
    return arrays, widths


def give_hints(library: Library, matrix: Handle, memories: dict[str, Memory], widths: dict[str, int]) -> None:
    for name in ("coordinates", "near_nullspace"):
        if name in widths:
            library.call(f"matrix_set_{name}", matrix, widths[name], memories[name])
    for name in ("fields", "second_field"):
        if name in memories:
            library.call(f"matrix_set_{name}", matrix, memories[name])
    if "nullspace" in memories:
        left = memories.get("left_nullspace", _c.Array())
        library.call("matrix_set_nullspace", matrix, widths["nullspace"], memories["nullspace"], left)
