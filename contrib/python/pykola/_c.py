"""The declarations of kola/interop/c.h."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

TYPES = {
    np.dtype(name): code for code, name in enumerate(["float64", "float32", "complex128", "int32", "int64"], start=1)
}
NOT_CONVERGED = 1
ERRORS = {2: ValueError, 3: ValueError, 4: ValueError, 5: ValueError, 7: MemoryError}
VERDICTS = dict(
    enumerate(["converged", "iteration_limit", "stagnated", "breakdown", "indefinite", "not_finite"], start=100)
)


class Array(Structure):
    _fields_ = [("data", c_void_p), ("size", c_int64), ("type", c_int)]


class Message(Structure):
    _fields_ = [("data", c_void_p), ("bytes", c_int), ("rank", c_int)]


Gather = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_int)
Exchange = CFUNCTYPE(c_int, c_void_p, POINTER(Message), c_int, POINTER(Message), c_int)
Product = CFUNCTYPE(c_int, c_void_p, Array, Array)
Monitor = CFUNCTYPE(c_int, c_void_p, c_int, c_double)
Stop = CFUNCTYPE(c_int, c_void_p)


class Transport(Structure):
    _fields_ = [
        ("rank", c_int),
        ("size", c_int),
        ("rank_on_node", c_int),
        ("user", c_void_p),
        ("gather", Gather),
        ("exchange", Exchange),
    ]


class Report(Structure):
    _fields_ = [
        ("verdict", c_int),
        ("iterations", c_int),
        ("residual", c_double),
        ("relative_residual", c_double),
        ("initial_relative_residual", c_double),
        ("setup_seconds", c_double),
        ("solve_seconds", c_double),
        ("peak_bytes", c_int64),
        ("relative_residuals", POINTER(c_double)),
        ("solver", c_char_p),
        ("preconditioner", c_char_p),
        ("upkeep", c_char_p),
        ("text", c_char_p),
        ("cause", c_char_p),
        ("free_row", c_int64),
        ("has_free_motion", c_int),
    ]


_HANDLE = c_void_p
_ENTRIES = [_HANDLE, _HANDLE, c_int64, c_int64, Array, Array, Array, c_int]
_ARGUMENTS: dict[str, list[Any]] = {
    "initialize": [c_int],
    "finalize": [],
    "context_create": [_HANDLE, c_void_p],
    "context_create_transport": [_HANDLE, c_void_p, Transport],
    "context_copy": [_HANDLE, Array, Array],
    "context_follow": [_HANDLE, _HANDLE],
    "context_release_memory": [_HANDLE],
    "context_destroy": [_HANDLE],
    "matrix_create_csr": _ENTRIES,
    "matrix_create_coo": _ENTRIES,
    "matrix_create_callback": [_HANDLE, _HANDLE, c_int64, c_int64, c_int, Product, Product, c_void_p],
    "matrix_update_values": [_HANDLE, Array],
    "matrix_set_coordinates": [_HANDLE, c_int, Array],
    "matrix_set_near_nullspace": [_HANDLE, c_int, Array],
    "matrix_set_nullspace": [_HANDLE, c_int, Array, Array],
    "matrix_set_fields": [_HANDLE, Array],
    "matrix_set_second_field": [_HANDLE, Array],
    "matrix_set_gradient": [_HANDLE, _HANDLE, c_int, Array],
    "matrix_set_curl": [_HANDLE, _HANDLE, _HANDLE, Array],
    "matrix_set_edge_interpolation": [_HANDLE, _HANDLE, c_int, _HANDLE],
    "matrix_set_face_interpolation": [_HANDLE, _HANDLE, _HANDLE, _HANDLE],
    "matrix_multiply": [_HANDLE, Array, Array],
    "matrix_enqueue_multiply": [_HANDLE, Array, Array],
    "matrix_destroy": [_HANDLE],
    "solver_create": [_HANDLE, _HANDLE],
    "solver_set": [_HANDLE, c_char_p, c_char_p],
    "solver_set_preconditioner": [_HANDLE, _HANDLE],
    "solver_set_monitor": [_HANDLE, Monitor, c_void_p],
    "solver_set_stop": [_HANDLE, Stop, c_void_p],
    "solver_setup": [_HANDLE],
    "solver_solve": [_HANDLE, Array, Array],
    "solver_solve_many": [_HANDLE, c_int, Array, Array],
    "solver_modes": [_HANDLE, _HANDLE, c_int, POINTER(c_double), Array, Array, Array],
    "solver_report_of": [_HANDLE, c_int, POINTER(Report), c_size_t],
    "solver_solve_transposed": [_HANDLE, Array, Array],
    "solver_preconditioner": [_HANDLE, _HANDLE],
    "solver_free_motion": [_HANDLE, Array],
    "solver_destroy": [_HANDLE],
}


def load(path: Path) -> ctypes.CDLL:
    """Its functions let other threads run while they do."""
    library = ctypes.CDLL(str(path))
    for name, arguments in _ARGUMENTS.items():
        getattr(library, f"kola_{name}").argtypes = arguments
    library.kola_last_error.restype = c_char_p
    return library
