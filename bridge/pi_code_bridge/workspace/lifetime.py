"""Opening and closing a workspace."""

import ctypes
import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import anyio

from .context import Places, Workspace
from .listing import project_root
from .spelling import real_path

_CLEANUP_SECONDS = 1
_M_ARENA_MAX = -8  # from glibc's malloc.h


def tune_interpreter() -> None:
    """For a process that is ours alone."""
    gc.set_threshold(50_000)  # we make many small objects and few cycles
    sys.setswitchinterval(0.0005)  # so that a busy thread does not hold back the pipe, or a request to a server
    # With a heap for each thread, what one has freed is of no use to the next, which adds a third to our memory.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


@asynccontextmanager
async def open_workspace(cwd: str, places: Places) -> AsyncIterator[Workspace]:
    """Of the project that holds the folder."""
    with suppress(OSError):  # everything works without a cache, apart from applying a plan
        os.makedirs(places.cache_dir, mode=0o700, exist_ok=True)
    cleanup = AsyncExitStack()
    async with anyio.create_task_group() as tasks:
        try:
            yield Workspace(project_root(real_path(cwd)), places, tasks, cleanup)
        finally:
            with anyio.move_on_after(_CLEANUP_SECONDS, shield=True):
                await cleanup.aclose()
            tasks.cancel_scope.cancel()
