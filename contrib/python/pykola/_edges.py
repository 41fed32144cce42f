"""The hints of edge and face elements, which are matrices."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import Array, Memory, as_scalars
from ._devices import Context
from ._library import Handle
from ._matrices import create_matrix, is_sparse, pattern_of, read_entries

NAMES = ("gradient", "curl", "edge_interpolation", "face_interpolation")

# For each set of hints, the function that takes it, and its arguments.
_CALLS = {
    "gradient": ("gradient", "dimension", "coordinates"),
    "curl": ("curl", "gradient", "coordinates"),
    "edge_interpolation": ("gradient", "dimension", "edge_interpolation"),
    "face_interpolation": ("curl", "face_interpolation", "edge_interpolation"),
}


@dataclass
class EdgeHints:
    function: str
    dimension: int
    shapes: dict[str, tuple[int, int]]  # this rank's shares

    def give(self, context: Context, matrix: Handle, memories: dict[str, Memory]) -> None:
        arguments: dict[str, object] = {"dimension": self.dimension, "coordinates": memories.get("coordinates")}
        for name, shape in self.shapes.items():
            own = {key.partition(".")[2]: memory for key, memory in memories.items() if key.startswith(f"{name}.")}
            arguments[name] = create_matrix(context, shape, own)
        context.library.call(f"matrix_set_{self.function}", matrix, *map(arguments.get, _CALLS[self.function]))


def flatten_edge_hints(
    given: dict[str, Any], points: tuple[int, ...] | None, dtype: np.dtype, rank: int, ranks: int
) -> tuple[dict[str, Array], EdgeHints]:
    """`points` is the shape of the coordinates. Columns that no other hint shares out are shared evenly."""
    names = {*given, *(["coordinates"] if points else [])}
    function = next((name for name, arguments in _CALLS.items() if set(arguments) - {"dimension"} == names), None)
    if function is None:
        raise ValueError(
            "edge elements need a gradient with coordinates or with an edge_interpolation. Face elements need a curl "
            f"with a gradient and coordinates, or with both interpolations. But these were given: {sorted(names)}."
        )
    arrays: dict[str, Array] = {}
    for name, hint in given.items():
        if not is_sparse(hint) or not hasattr(hint, "shape"):
            raise TypeError(f"{name} must be a sparse matrix with a shape, not a {type(hint).__name__}.")
        entries = read_entries(hint.tocsr() if hasattr(hint, "tocsr") else hint)
        own = pattern_of(entries) | {"values": as_scalars(entries.values, dtype, name)}
        arrays |= {f"{name}.{key}": array for key, array in own.items()}

    is_plane = function == "edge_interpolation" and given[function].shape[1] == 2 * given["gradient"].shape[1]
    dimension = points[-1] if points else 2 if is_plane else 3

    def columns_of(name: str) -> int:
        if name == "curl":
            return int(given["gradient" if points else "edge_interpolation"].shape[0])
        if points:
            return points[0]
        unit = 1 if name == "gradient" else dimension
        return unit * len(range(rank, given[name].shape[1] // unit, ranks))

    shapes = {name: (hint.shape[0], columns_of(name) if ranks > 1 else hint.shape[1]) for name, hint in given.items()}
    return arrays, EdgeHints(function, dimension, shapes)
