"""What `read` says of a folder."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.words import count
from pi_code_bridge.workspace.context import Context

from ..render.result import Result, Row

_MAX_LISTED = 300


def _size(size: float) -> str:
    for unit in ("B", "KB", "MB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1024
    return f"{size:.1f} GB"


def listing(ctx: Context, folder: str) -> Result:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: (not entry.is_dir(follow_symlinks=False), entry.name))
    except OSError as error:
        raise BridgeError(f"Cannot list {folder}: {error.strerror}.") from None

    def rows() -> Iterator[Row]:
        for entry in entries[:_MAX_LISTED]:
            with suppress(OSError):  # deleted since the scan
                status = entry.stat(follow_symlinks=False)
                if entry.is_symlink():
                    detail = f" -> {os.readlink(entry)}"
                else:
                    detail = "/" if entry.is_dir() else f"  {_size(status.st_size)}"
                modified = time.strftime("%Y-%m-%d %H:%M", time.localtime(status.st_mtime))
                item = {"file": ctx.relative(entry.path), "line": 1, "evidence": "heuristic"}
                yield Row(f"{entry.name}{detail}  {modified}", item)

    summary = f"{ctx.relative(folder)}/: {count(len(entries), 'entry', 'entries')}"
    return Result(summary, Found(entries), list(rows()), more="ls in bash lists the rest")
