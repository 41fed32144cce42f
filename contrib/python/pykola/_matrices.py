"""Sparse matrices of any package, as arrays that stay where they are."""

from dataclasses import dataclass, replace
from typing import Any

from ._arrays import Array, Memory, as_array, as_indices, is_instance, kind_of
from ._devices import Context
from ._library import Handle


@dataclass(frozen=True, eq=False)
class CSR:
    """A square matrix by compressed rows, from arrays of any kind. Repeated entries are summed.

    On several ranks these are this rank's rows, with global columns.
    """

    values: Array
    columns: Array
    offsets: Array

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.offsets) - 1


@dataclass(frozen=True, eq=False)
class COO:
    """A square matrix by a row and a column for each value, from arrays of any kind. Repeated entries are summed, so
    element matrices may be given as they are.

    On several ranks `size` is this rank's share of the rows, numbers are global, and any rank may give any entry.
    """

    values: Array
    rows: Array
    columns: Array
    size: int


def _from_scipy(A: Any) -> CSR | COO:
    if A.format == "csr":
        return CSR(A.data, A.indices, A.indptr)
    entries = A.tocoo(copy=False)
    return COO(entries.data, entries.row, entries.col, A.shape[0])


def _from_pytorch(A: Any) -> CSR | COO:
    torch = kind_of(A).module
    if A.layout == torch.sparse_csr:
        return CSR(A.values(), A.col_indices(), A.crow_indices())
    entries = A.to_sparse_coo().coalesce()
    return COO(entries.values(), entries.indices()[0], entries.indices()[1], A.shape[0])


def _from_jax(A: Any) -> CSR | COO:
    if A.data.ndim != 1:
        raise TypeError("a sparse matrix of JAX must have neither batch nor dense dimensions.")
    if hasattr(A, "indptr"):
        return CSR(A.data, A.indices, A.indptr)
    is_entry = A.indices[:, 0] < A.shape[0]  # the others are padding
    return COO(A.data * is_entry, A.indices[:, 0] * is_entry, A.indices[:, 1] * is_entry, A.shape[0])


def _reader_of(A: Any) -> Any:
    if hasattr(A, "tocoo"):
        return _from_scipy
    if is_instance(A, "torch", "Tensor") and "sparse" in str(A.layout):
        return _from_pytorch
    return _from_jax if any(is_instance(A, "jax.experimental.sparse", name) for name in ("BCOO", "BCSR")) else None


def is_sparse(A: object) -> bool:
    return isinstance(A, CSR | COO) or _reader_of(A) is not None


def read_entries(A: Any) -> CSR | COO:
    """Of any shape, with indices that the library takes."""
    if not isinstance(A, CSR | COO):
        A = _reader_of(A)(A)
    values, columns = as_array(A.values, "the values"), as_indices(A.columns, "the columns")
    if isinstance(A, CSR):
        return CSR(values, columns, as_indices(A.offsets, "the offsets"))
    return COO(values, as_indices(A.rows, "the rows"), columns, int(A.size))


def as_entries(A: Any, first_row: int = 0, all_rows: int | None = None) -> CSR | COO:
    """Of a square matrix, or of a rank's share of one that has `all_rows`."""
    if isinstance(A, CSR | COO):
        return read_entries(A)
    if len(A.shape) != 2 or A.shape[1] != (A.shape[0] if all_rows is None else all_rows):
        ranks = "" if all_rows is None else f", and all ranks together have {all_rows} rows"
        raise ValueError(f"A must be square, but its shape is {tuple(A.shape)}{ranks}.")
    own = read_entries(A)
    return replace(own, rows=own.rows + first_row) if isinstance(own, COO) and first_row != 0 else own


def create_matrix(context: Context, shape: tuple[int, int], memories: dict[str, Memory]) -> Handle:
    form, rows = ("csr", memories["offsets"]) if "offsets" in memories else ("coo", memories["rows"])
    arguments = [context, *shape, rows, memories["columns"], memories["values"], 0]
    return Handle(context.library, "matrix", f"matrix_create_{form}", *arguments)


def pattern_of(A: CSR | COO) -> dict[str, Array]:
    return {"columns": A.columns} | ({"offsets": A.offsets} if isinstance(A, CSR) else {"rows": A.rows})


def rows_of(A: Any) -> int:
    return int(A.size if isinstance(A, CSR | COO) else A.shape[0])


def require_same_pattern(old: dict[str, Array], new: dict[str, Array]) -> None:
    if any(name not in old or kind_of(indices) is not kind_of(old[name]) for name, indices in new.items()):
        raise ValueError("the new matrix has another format than the solver's. Convert it, or make a new Solver.")
    for name, indices in new.items():
        if indices.shape != old[name].shape or not (indices == old[name]).all():
            raise ValueError(
                f"the new matrix has other {name} than the solver's, or has them in another order. Make a new Solver, "
                "or keep the pattern, zeros included."
            )
