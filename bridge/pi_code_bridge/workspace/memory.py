"""The memory of the process that holds a workspace."""

import ctypes
import gc
import sys

import anyio

from .context import Workspace

_LULL_SECONDS = 1
_GROWTH = 1.25  # in the number of objects, before they are walked again
_MAX_CALLS = 50  # or this many, since an old snapshot is few objects and many bytes
_M_ARENA_MAX = -8  # from glibc's malloc.h


def tune_interpreter() -> None:
    """For a process that is ours alone."""
    gc.set_threshold(50_000, 200)  # we make many small objects and few cycles, and `Collector` sees to the old ones
    sys.setswitchinterval(0.0005)  # so that a busy thread does not hold back the pipe, or a request to a server
    # With a heap for each thread, what one has freed is of no use to the next, which adds a third to our memory.
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


class Collector:
    """A full collection stops every thread for up to a second, so it is made between calls."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._blocks = sys.getallocatedblocks()
        self._calls = 0
        self._last_call = 0.0
        self._scheduled = False

    def after_call(self) -> None:
        self._calls += 1
        self._last_call = anyio.current_time()
        if not self._scheduled:
            self._scheduled = True
            self._workspace.start(self._collect)

    async def _collect(self) -> None:
        while anyio.current_time() < self._last_call + _LULL_SECONDS:
            await anyio.sleep_until(self._last_call + _LULL_SECONDS)
            await self._workspace.idle()
        self._scheduled = False
        if self._calls >= _MAX_CALLS or sys.getallocatedblocks() > _GROWTH * self._blocks:
            gc.collect()
            _call_glibc("malloc_trim", 0)  # syntax trees leave tens of MB free in the middle of the heap
            self._blocks, self._calls = sys.getallocatedblocks(), 0
