"""A linear system with its hints, and the Matrix Market files that hold them."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from pathlib import Path

import scipy.io
import scipy.sparse as sp
from numpy.typing import NDArray

Array = NDArray


@dataclass(frozen=True)
class System:
    """Dirichlet rows are eliminated, and b is a physical load.

    `coordinates` has a point for each row or, with a `gradient`, for each of its columns. `gradient` is edges by
    vertices, and `curl` faces by edges. `mass` is the last field's mass matrix, scaled like its Schur complement.
    `fields` numbers the field, or the displacement component, of each row.
    """

    A: sp.csr_matrix
    b: Array
    coordinates: Array | None = None
    near_nullspace: Array | None = None
    gradient: sp.csr_matrix | None = None
    curl: sp.csr_matrix | None = None
    mass: sp.csr_matrix | None = None
    fields: Array | None = None

    def take(self, rows: Array) -> System:
        """The system in the given rows and columns, in that order."""
        per_row = {
            name: value[rows]
            for name in ("b", "coordinates", "near_nullspace", "fields")
            if (value := getattr(self, name)) is not None
        }
        return replace(self, A=self.A[rows][:, rows], **per_row)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for field in fields(self):
            value = getattr(self, field.name)
            if value is None:
                continue
            symmetry = "general"
            if not sp.issparse(value):
                value = value.reshape(len(value), -1)
            elif field.name == "A" and value.nnz > 2e6 and abs(value - value.T).max() <= 1e-14 * abs(value).max():
                symmetry = "symmetric"  # halves large files; small ones keep their rounding errors
            scipy.io.mmwrite(folder / f"{field.name}.mtx", value, symmetry=symmetry)
