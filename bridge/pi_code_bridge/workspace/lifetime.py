"""Opening and closing a workspace, with its log."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from logging.handlers import RotatingFileHandler

import anyio
import structlog

from .context import Places, Workspace
from .host import Host

_LOG_BYTES = 1 << 20
_CLEANUP_SECONDS = 1


def log_path(places: Places) -> str:
    return os.path.join(places.cache_dir, "worker.log")


def _start_log(places: Places) -> None:
    logger = logging.Logger("pi-code-bridge")
    logger.addHandler(logging.NullHandler())
    logging.raiseExceptions = False
    # A read-only or full cache costs the log and nothing else.
    with suppress(OSError):
        os.makedirs(places.cache_dir, mode=0o700, exist_ok=True)
        logger.addHandler(RotatingFileHandler(log_path(places), "a", _LOG_BYTES, 1, "utf-8", delay=True))
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: logger,
    )


@asynccontextmanager
async def open_workspace(places: Places, host: Host) -> AsyncIterator[Workspace]:
    _start_log(places)
    cleanup = AsyncExitStack()
    async with anyio.create_task_group() as tasks:
        try:
            yield Workspace(places, host, tasks, cleanup)
        finally:
            with anyio.move_on_after(_CLEANUP_SECONDS, shield=True):
                await cleanup.aclose()
            tasks.cancel_scope.cancel()
