"""Chooses and loads the library for a device, and keeps a context for each stream."""

import ctypes
import re
import threading
import weakref
from collections import deque
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ._arrays import DEFAULT_STREAM, Memory, Stream
from ._library import Handle, Library

_FOLDER = Path(__file__).parent / "lib"
_libraries: dict[str, Library] = {}
_loading = threading.Lock()


class Context(Handle):
    """Work on one stream, and scratch memory that it keeps between setups."""

    def __init__(self, library: Library, stream: Stream, transport: Any = None) -> None:
        self.library = library
        self.stream = stream
        if transport is None:
            super().__init__(library, "context", "context_create", stream.pointer)
        else:
            super().__init__(
                library, "context", "context_create_transport", stream.pointer, transport, callbacks=transport
            )
        _all_contexts.add(self)

    def take(self, *memories: Memory) -> None:
        """Orders later work after whatever is still writing to these arrays."""
        for memory in memories:
            if memory.gpu is not None and memory.gpu != self.library.gpu:
                place = "the CPU" if self.library.gpu is None else f"GPU {self.library.gpu}"
                raise ValueError(
                    f"an array lies on GPU {memory.gpu}, but the solver runs on {place}. "
                    f'Move the array, or make the solver with device="cuda:{memory.gpu}".'
                )
            if (other := self._of_other_stream(memory)) is not None:
                self.library.call("context_follow", self, other)

    def give(self, memory: Memory) -> None:
        """Orders the later work of the array's stream after this context's."""
        if (other := self._of_other_stream(memory)) is not None:
            self.library.call("context_follow", other, self)

    def copy(self, to: Memory, source: Memory) -> None:
        self.take(to, source)
        self.library.call("context_copy", self, to, source)

    def _of_other_stream(self, memory: Memory) -> "Context | None":
        if memory.stream is None or memory.stream.pointer == self.stream.pointer:
            return None
        return context_on(self.library, memory.stream)


_all_contexts: weakref.WeakSet[Context] = weakref.WeakSet()
_shared_contexts: weakref.WeakValueDictionary[tuple[Library, int], Context] = weakref.WeakValueDictionary()
_latest_contexts: deque[Context] = deque(maxlen=4)  # kept while no solver uses them, for their scratch memory


def context_on(library: Library, stream: Stream = DEFAULT_STREAM) -> Context:
    context = _shared_contexts.get((library, stream.pointer))
    if context is None:
        context = _shared_contexts[library, stream.pointer] = Context(library, stream)
        _latest_contexts.append(context)
    return context


def compute_capabilities() -> list[int]:
    """Of each GPU, as in 90."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    number = ctypes.c_int()
    if driver.cuInit(0) != 0 or driver.cuDeviceGetCount(ctypes.byref(number)) != 0:
        return []

    def attribute(code: int, gpu: int) -> int:
        driver.cuDeviceGetAttribute(ctypes.byref(number), code, gpu)
        return number.value

    major, minor = 75, 76
    return [10 * attribute(major, gpu) + attribute(minor, gpu) for gpu in range(number.value)]


def _file_for(capability: int) -> Path | None:
    """A GPU also runs the code of earlier ones of its generation."""
    files = (_FOLDER / f"libkola_cuda_{built}.so" for built in range(capability, capability // 10 * 10 - 1, -1))
    return next((file for file in files if file.exists()), None)


def _load_for_cpu() -> Library:
    # The system's OpenMP comes first, as other packages may need a newer one than the wheel's.
    try:
        ctypes.CDLL("libgomp.so.1")
    except OSError:
        ctypes.CDLL(str(_FOLDER / "libgomp.so.1"))
    return Library(_FOLDER / "libkola_cpu.so", None)


def _load_for_gpu(gpu: int) -> Library:
    capabilities = compute_capabilities()
    if gpu >= len(capabilities):
        raise ValueError(f"there is no GPU {gpu}: this process sees {len(capabilities)}.")
    file = _file_for(capabilities[gpu])
    if file is None:
        raise RuntimeError(
            f"this pykola has no library for GPU {gpu}. Install it from source, with nvcc on the PATH and "
            f"KOLA_CUDA_ARCHITECTURE={capabilities[gpu]}."
        )
    nvidia = find_spec("nvidia")
    for folder in (nvidia and nvidia.submodule_search_locations) or []:
        for cudss in Path(folder).glob("cu*/lib/libcudss.so.1"):
            with suppress(OSError):
                ctypes.CDLL(str(cudss))
    return Library(file, gpu)


def library_for(device: object, memories: list[Memory], rank_on_node: int = 0) -> Library:
    """The one that `device` names, or else the one for the place of the arrays."""
    gpu = next((memory.gpu for memory in memories if memory.gpu is not None), None)
    name = str(device) if device is not None else "cpu" if gpu is None else "cuda"
    match = re.fullmatch(r"cpu|cuda(?::(\d+))?", name)
    if match is None:
        raise ValueError(f'device is {name!r}, but must be "cpu", "cuda" or "cuda:<number>".')
    if match[1] is not None:
        gpu = int(match[1])
    with _loading:
        if name == "cpu":
            library = _libraries["cpu"] = _libraries.get("cpu") or _load_for_cpu()
            return library
        if "cuda" not in _libraries:
            of_rank = rank_on_node % max(len(compute_capabilities()), 1)
            _libraries["cuda"] = _load_for_gpu(of_rank if gpu is None else gpu)
    if gpu not in (None, _libraries["cuda"].gpu):
        raise ValueError(f"Kola has started on GPU {_libraries['cuda'].gpu}, and a process cannot also use GPU {gpu}.")
    return _libraries["cuda"]


def devices() -> list[str]:
    """The values of `device` that work here: "cpu", and "cuda:0" and so on for each GPU that pykola was built for."""
    return ["cpu", *(f"cuda:{gpu}" for gpu, capability in enumerate(compute_capabilities()) if _file_for(capability))]


def release_memory() -> None:
    """Frees the scratch memory that Kola keeps to make the next setup fast."""
    for context in list(_all_contexts):
        context.library.call("context_release_memory", context)
