"""Makes records on all cores, in short-lived child processes. Each ends when its input closes."""

import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Generic

import anyio
import msgpack
from anyio.abc import Process

from ..core.errors import BridgeError
from ..core.source import Source
from ..workspace.context import concurrently
from ..workspace.process import spawn
from .kind import R, RecordKind

_BATCH_BYTES = 192 << 10
_MAX_CHILDREN = 8
_MAX_CRASHES = 8


class Pool(Generic[R]):
    """While `patient()` holds, the children yield the CPU to other work."""

    def __init__(
        self,
        kind: RecordKind[R],
        known: Callable[[Source], R | None],
        deliver: Callable[[dict[Source, R]], Awaitable[None]],
        patient: Callable[[], bool],
    ) -> None:
        # The children import exactly what we do, and nothing from the folder that pi was started in.
        program = (
            f"import sys; sys.path[:] = {[folder for folder in sys.path if os.path.isabs(folder)]!a}",
            f"from {__package__}.child import serve",
            f"from {kind.make.__module__} import {kind.make.__name__} as make",
            "serve(make)",
        )
        self._command = [sys.executable, "-I", "-c", "; ".join(program)]
        self._kind, self._known, self._deliver, self._patient = kind, known, deliver, patient
        self._batches: list[list[Source]] = []
        self._crashes = 0

    async def run(self, sources: Sequence[Source]) -> None:
        room = total = 0
        # Taken from the end, so that no large file is left for last.
        for source in sorted(sources, key=lambda source: len(source.data)):
            if room <= 0:
                self._batches.append([])
                room = _BATCH_BYTES
            self._batches[-1].append(source)
            room -= len(source.data) + 256
            total += len(source.data)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        await concurrently(self._lane, range(min(cores, _MAX_CHILDREN, 1 + total // self._kind.bytes_per_child)))

    async def _lane(self, _: int) -> None:
        while self._batches:
            # A process cannot regain its priority, so it is replaced once somebody waits.
            patient = self._patient()
            child = await spawn([*self._command, "patient" if patient else "eager"], os.path.dirname(__file__))
            try:
                while self._batches and patient == self._patient() and await self._work(child, self._batches.pop()):
                    pass
            finally:
                with suppress(ProcessLookupError):
                    child.kill()
                with anyio.CancelScope(shield=True):
                    await child.aclose()

    async def _work(self, child: Process, batch: list[Source]) -> bool:
        """False if the child died. The file that it died on is singled out."""
        assert child.stdin and child.stdout
        if made := {source: record for source in batch if (record := self._known(source))}:  # by another pool
            await self._deliver(made)
        batch, unpacker = [source for source in batch if source not in made], msgpack.Unpacker()
        try:
            files = [(os.fsencode(s.path), s.stored, not (s.encoding or s.notebook)) for s in batch]
            await child.stdin.send(msgpack.packb(files))
            while (rows := next(unpacker, None)) is None:
                unpacker.feed(await child.stdout.receive(1 << 20))
        except (anyio.EndOfStream, anyio.BrokenResourceError, anyio.ClosedResourceError, OSError):
            self._crashes += 1
            if self._crashes > _MAX_CRASHES:
                raise BridgeError("The indexing processes keep dying. Free some memory and try again.") from None
            if len(batch) > 1:
                self._batches += [[source] for source in batch]
            else:
                await self._deliver(dict.fromkeys(batch, self._kind.failed))
            return False
        await self._deliver({source: self._kind.record(*row) for source, row in zip(batch, rows, strict=True)})
        return True
