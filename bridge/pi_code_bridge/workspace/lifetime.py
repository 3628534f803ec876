"""Opening and closing a workspace."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import anyio

from .context import Places, Workspace
from .project import project_root
from .spelling import real_path

_CLEANUP_SECONDS = 1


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
