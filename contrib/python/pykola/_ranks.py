"""Several ranks, through mpi4py and so through whichever MPI it has."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _c
from ._arrays import is_instance
from ._library import Library


class Ranks:
    """A duplicate of a communicator. All members are collective."""

    def __init__(self, communicator: Any) -> None:
        if not is_instance(communicator, "mpi4py.MPI", "Intracomm") or not communicator:
            raise TypeError(f"comm must be an intracommunicator of mpi4py, not {communicator!r}.")
        from mpi4py import MPI

        self._own = communicator.Dup()
        weakref.finalize(self, self._own.free)
        node = self._own.Split_type(MPI.COMM_TYPE_SHARED)
        self.rank_on_node: int = node.rank
        node.Free()

    def share(self, rows: int) -> tuple[int, int]:
        """This rank's first row, and the number of all."""
        counts = self._own.allgather(rows)
        return sum(counts[: self._own.rank]), sum(counts)

    @contextmanager
    def agreement(self) -> Iterator[None]:
        """For work that does not communicate. If it fails on one rank, it fails on all."""
        try:
            yield
        except Exception as error:
            self._own.allgather((TypeError if isinstance(error, TypeError) else ValueError, str(error)))
            raise
        for rank, failure in enumerate(self._own.allgather(None)):
            if failure is not None:
                raise failure[0](f"on rank {rank}: {failure[1]}")

    def transport(self, library: Library) -> _c.Transport:
        from mpi4py import MPI

        own, at = self._own, MPI.buffer.fromaddress

        def gather(_: None, mine: int, everyones: int, count: int) -> None:
            own.Allgather(at(mine, count), at(everyones, count * own.size))

        def exchange(_: None, sends: Any, send_count: int, receives: Any, receive_count: int) -> None:
            requests = [own.Irecv(at(each.data, each.bytes), each.rank, 0) for each in receives[:receive_count]]
            requests += [own.Isend(at(each.data, each.bytes), each.rank, 0) for each in sends[:send_count]]
            MPI.Request.Waitall(requests)

        functions = _c.Gather(library.guarded(gather)), _c.Exchange(library.guarded(exchange))
        return _c.Transport(own.rank, own.size, self.rank_on_node, None, *functions)
