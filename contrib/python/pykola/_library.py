"""Calls into one of Kola's libraries: whose turn it is, what becomes of exceptions, and when handles end."""

import atexit
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p
from pathlib import Path
from typing import Any

from . import _c

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM, signal.SIGUSR1, signal.SIGUSR2)


class Library:
    """A loaded and initialised library. One thread at a time is in it."""

    def __init__(self, path: Path, gpu: int | None) -> None:
        self.gpu = gpu
        self.lock = threading.RLock()
        self._functions = _c.load(path)
        self._pending: BaseException | None = None
        self._live: dict[int | None, str] = {}
        self._dead: list[int | None] = []
        self._is_closing = False
        self.call("initialize", -1 if gpu is None else gpu)
        self.should_stop = _c.Stop(lambda _: self._pending is not None or self._is_closing)
        atexit.register(self._close, os.getpid())

    def call(self, name: str, *arguments: Any) -> None:
        """Calls kola_<name>, and raises what it or a callback failed with. Not converging is left to the report."""
        with self.lock:
            status = getattr(self._functions, f"kola_{name}")(*arguments)
            if self._is_closing:
                raise SystemExit
            self._raise_pending()
            if status > _c.NOT_CONVERGED:
                message = self._functions.kola_last_error().decode(errors="replace").partition(": ")[2]
                raise _c.ERRORS.get(status, RuntimeError)(message)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For calls that may call back. ctypes would drop an exception that a signal raises on the way into a callback.
        So it is held instead, which stops the solve, and is raised once the library has returned."""
        with self.lock:
            is_main = threading.current_thread() is threading.main_thread()
            handlers = [(number, signal.getsignal(number)) for number in _SIGNALS if is_main]
            held = [(number, handler) for number, handler in handlers if callable(handler)]
            try:
                for number, handler in held:
                    signal.signal(number, self.guarded(handler))
                yield
            finally:
                for number, handler in held:
                    signal.signal(number, handler)
                self._destroy_dead()
                self._raise_pending()

    def guarded(self, function: Callable[..., object]) -> Callable[..., int]:
        """The function with C's manners: it returns 0, or holds its exception and returns 1."""

        def run(*arguments: Any) -> int:
            try:
                function(*arguments)
            except BaseException as error:
                self._pending = self._pending or error
                return 1
            return 0

        return run

    def adopt(self, owner: object, kind: str, handle: int | None) -> None:
        self._live[handle] = kind
        weakref.finalize(owner, self._discard, handle).atexit = False

    def _raise_pending(self) -> None:
        error, self._pending = self._pending, None
        if error is not None:
            raise error

    def _discard(self, handle: int | None) -> None:
        """The garbage collector runs on any thread, and must not wait for another's solve."""
        self._dead.append(handle)
        if self.lock.acquire(blocking=False):
            try:
                self._destroy_dead()
            finally:
                self.lock.release()

    def _destroy_dead(self) -> None:
        while self._dead:
            handle = self._dead.pop()
            if kind := self._live.pop(handle, None):
                getattr(self._functions, f"kola_{kind}_destroy")(byref(c_void_p(handle)))

    def _close(self, process: int) -> None:
        """Stops a solve that a daemon thread is still in, and keeps such threads out for good."""
        if os.getpid() != process:
            return
        self._is_closing = True
        self.lock.acquire()
        self._dead.extend(self._live)
        self._destroy_dead()
        self._functions.kola_finalize()


class Handle:
    """What kola_<function> creates. It lives as long as this, and so do the `callbacks` that it may call."""

    def __init__(self, library: Library, kind: str, function: str, *arguments: Any, callbacks: object = None) -> None:
        self._as_parameter_ = c_void_p()
        self._callbacks = callbacks
        with library.lock:
            try:
                library.call(function, byref(self._as_parameter_), *arguments)
            finally:
                library.adopt(self, kind, self._as_parameter_.value)
