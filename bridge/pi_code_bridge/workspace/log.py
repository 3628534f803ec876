"""The log: JSON lines in a bounded file, which never hold source text."""

import atexit
import sys
import threading
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any

_MAX_BYTES = 1 << 20
_DELAY_SECONDS = 2


class Log:
    """Routine lines are written a little later, by a thread, so that no answer waits for structlog or the disk."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._held: deque[dict[str, object]] = deque()
        self._writing = threading.Lock()
        self._timer: threading.Timer | None = None
        atexit.register(self.flush)

    def info(self, event: str, **fields: object) -> None:
        self._held.append({"event": event, "level": "info", "timestamp": datetime.now(UTC).isoformat(), **fields})
        if not (self._timer and self._timer.is_alive()):
            self._timer = timer = threading.Timer(_DELAY_SECONDS, self.flush)
            timer.daemon = True
            timer.start()

    def warning(self, event: str, **fields: object) -> None:
        self.info(event, **{"level": "warning", **fields})
        self.flush()

    def exception(self, event: str, **fields: object) -> None:
        self.warning(event, level="error", exc_info=sys.exc_info(), **fields)

    def flush(self) -> None:
        with self._writing:
            while self._held:
                self._logger.info(**self._held.popleft())

    @cached_property
    def _logger(self) -> Any:
        import logging.handlers

        from structlog import processors, wrap_logger

        logger = logging.Logger("pi-code-bridge")
        # A read-only or full cache costs the log and nothing else.
        logging.raiseExceptions = False
        with suppress(OSError):
            logger.addHandler(logging.handlers.RotatingFileHandler(self._path, "a", _MAX_BYTES, 1, "utf-8"))
        return wrap_logger(logger, [processors.format_exc_info, processors.JSONRenderer()])


open_log = cache(Log)
