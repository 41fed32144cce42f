"""The arrays of NumPy, CuPy, PyTorch and JAX, behind one interface. It imports only those that the caller has."""

import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from . import _c

Array = Any


@dataclass(frozen=True)
class Stream:
    pointer: int
    owner: object = None


DEFAULT_STREAM = Stream(0)


@dataclass
class Memory:
    """Contiguous items as the library takes them. Work on the `stream`, if there is one, may still be writing them."""

    _as_parameter_: _c.Array
    owner: object = None
    gpu: int | None = None
    stream: Stream | None = None

    @property
    def size(self) -> int:
        return int(self._as_parameter_.size)


def memory_at(pointer: int, size: int, dtype: np.dtype, **place: Any) -> Memory:
    return Memory(_c.Array(pointer, size, _c.TYPES[dtype]), **place)


class NumPy:
    name = "numpy"

    @property
    def module(self) -> Any:
        return sys.modules[self.name]

    def as_array(self, array: Array) -> Array:
        return np.asarray(array)

    def dtype(self, array: Array) -> np.dtype:
        return np.dtype(array.dtype)

    def flatten(self, array: Array, dtype: np.dtype) -> Array:
        """Contiguous, in one dimension and of that type. It copies only if it must."""
        return self.module.ascontiguousarray(array, dtype).reshape(-1)

    def zeros(self, size: int, dtype: np.dtype, like: Array) -> Array:
        return self.module.zeros(size, dtype)

    def copy(self, array: Array) -> Array:
        return array.copy()

    def memory(self, array: Array) -> Memory:
        """Of a flattened array."""
        return memory_at(array.ctypes.data, array.size, array.dtype, owner=array)

    def version(self, array: Array) -> int | None:
        """A number that changes whenever the array does, or None if nothing tells."""
        return None


class CuPy(NumPy):
    name = "cupy"

    def as_array(self, array: Array) -> Array:
        return array

    def zeros(self, size: int, dtype: np.dtype, like: Array) -> Array:
        with like.device:
            return self.module.zeros(size, dtype)

    def memory(self, array: Array) -> Memory:
        stream = self.module.cuda.get_current_stream(array.device.id)
        return memory_at(
            array.data.ptr, array.size, array.dtype, owner=array, gpu=array.device.id, stream=Stream(stream.ptr, stream)
        )


class PyTorch(NumPy):
    name = "torch"

    def as_array(self, array: Array) -> Array:
        if array.layout != self.module.strided or array.device.type not in ("cpu", "cuda"):
            raise TypeError(f"expected a dense tensor on the CPU or CUDA, not a {array.layout} one on {array.device}.")
        return array

    def dtype(self, array: Array) -> np.dtype:
        return np.dtype(str(array.dtype).removeprefix("torch.").replace("bfloat", "float"))

    def flatten(self, array: Array, dtype: np.dtype) -> Array:
        return array.to(getattr(self.module, dtype.name)).resolve_conj().resolve_neg().reshape(-1).contiguous()

    def zeros(self, size: int, dtype: np.dtype, like: Array) -> Array:
        return self.module.zeros(size, dtype=getattr(self.module, dtype.name), device=like.device)

    def copy(self, array: Array) -> Array:
        return array.clone()

    def memory(self, array: Array) -> Memory:
        memory = memory_at(array.data_ptr(), array.numel(), self.dtype(array), owner=array)
        if array.is_cuda:
            stream = self.module.cuda.current_stream(array.device)
            memory.gpu, memory.stream = array.device.index, Stream(stream.cuda_stream, stream)
        return memory

    def version(self, array: Array) -> int | None:
        return None if array.is_inference() else int(array._version)


@lru_cache(maxsize=64)
def _compiled_zeros(size: int, dtype: np.dtype, sharding: object) -> Any:
    """Several times as fast to call as jax.numpy.zeros."""
    jax = sys.modules["jax"]
    return jax.jit(lambda: jax.numpy.zeros(size, dtype), out_shardings=sharding).lower().compile()


class Jax(NumPy):
    name = "jax.numpy"

    def as_array(self, array: Array) -> Array:
        return array

    def flatten(self, array: Array, dtype: np.dtype) -> Array:
        self.require_type(dtype)
        return array if array.ndim == 1 and array.dtype == dtype else array.astype(dtype).reshape(-1)

    def zeros(self, size: int, dtype: np.dtype, like: Array) -> Array:
        return _compiled_zeros(size, dtype, like.sharding)()

    def copy(self, array: Array) -> Array:
        return array

    def memory(self, array: Array) -> Memory:
        if len(array.devices()) != 1:
            raise ValueError("a JAX array must lie on one device, but this one is sharded.")
        device = array.device
        pointer = array.block_until_ready().unsafe_buffer_pointer()
        gpu = None if device.platform == "cpu" else device.local_hardware_id
        return memory_at(pointer, array.size, array.dtype, owner=array, gpu=gpu)

    def version(self, array: Array) -> int | None:
        return 0

    def require_type(self, dtype: np.dtype) -> None:
        if sys.modules["jax"].dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f'this needs {dtype}, which JAX has only after jax.config.update("jax_enable_x64", True).')


NUMPY, CUPY, PYTORCH, JAX = NumPy(), CuPy(), PyTorch(), Jax()


def is_instance(thing: object, module: str, name: str) -> bool:
    return isinstance(thing, getattr(sys.modules.get(module), name, ()))


def is_traced(array: Array) -> bool:
    return is_instance(array, "jax.core", "Tracer")


def kind_of(array: Array) -> NumPy:
    if isinstance(array, np.ndarray):
        return NUMPY
    if is_instance(array, "cupy", "ndarray"):
        return CUPY
    if is_instance(array, "torch", "Tensor"):
        return PYTORCH
    return JAX if is_instance(array, "jax", "Array") else NUMPY


def as_array(thing: object, name: str) -> Array:
    """An array of numbers, of its own kind."""
    array = kind_of(thing).as_array(thing)
    if dtype_of(array).kind not in "biufc":
        raise TypeError(f"{name} must be an array of numbers, but is a {type(thing).__name__} of {array.dtype}.")
    return array


def dtype_of(array: Array) -> np.dtype:
    return kind_of(array).dtype(array)


def memory_of(array: Array) -> Memory:
    return kind_of(array).memory(array)


def scalar_for(*dtypes: np.dtype) -> np.dtype:
    """The one of Kola's scalars that holds all of these. Integers take the precision of the others."""
    inexact = [dtype for dtype in dtypes if dtype.kind in "fc"]
    if any(dtype.kind == "c" for dtype in inexact):
        return np.dtype(np.complex128)
    return np.dtype(np.float32 if inexact and all(dtype.itemsize <= 4 for dtype in inexact) else np.float64)


def as_scalars(thing: object, dtype: np.dtype, name: str) -> Array:
    array = as_array(thing, name)
    if dtype_of(array).kind == "c" and dtype.kind != "c":
        raise TypeError(f"{name} is complex, but the solver was made for {dtype}. Make it from a complex matrix.")
    return kind_of(array).flatten(array, dtype)


def as_indices(thing: object, name: str) -> Array:
    array = as_array(thing, name)
    dtype = dtype_of(array)
    if dtype.kind not in "iu" and 0 not in array.shape:
        raise TypeError(f"{name} must hold integers, not {dtype}.")
    return kind_of(array).flatten(array, np.dtype(np.int32 if np.can_cast(dtype, np.int32) else np.int64))
