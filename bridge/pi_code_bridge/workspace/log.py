"""The worker's log: JSON lines in a bounded file. Most sessions write none, so it is opened on first use."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structlog.stdlib import BoundLogger

_MAX_BYTES = 1 << 20


@cache
def open_log(path: str) -> "BoundLogger":
    import logging.handlers

    import structlog

    logger = logging.Logger("pi-code-bridge")
    logger.addHandler(logging.NullHandler())
    # A read-only or full cache costs the log and nothing else.
    logging.raiseExceptions = False
    with suppress(OSError):
        logger.addHandler(logging.handlers.RotatingFileHandler(path, "a", _MAX_BYTES, 1, "utf-8"))
    steps = structlog.processors
    return structlog.stdlib.BoundLogger(
        logger, [steps.add_log_level, steps.TimeStamper(fmt="iso"), steps.format_exc_info, steps.JSONRenderer()], {}
    )
