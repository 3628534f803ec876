"""What the tools have shown, and the handles that they have given out.

All of it lives on pi's session branch and none in the worker, so there is nothing to rebuild when the branch changes
or the worker restarts. An entry holds `version`, and either `tool` with `shown` or handles by their keys.
"""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..core.errors import BridgeError
from .context import Context
from .stamps import checksum, stamp_at

VERSION = 1
MAX_HANDLE_BYTES = 256 << 10
_MAX_CALLS = 200
_MAX_ROWS = 60


class Sighting(NamedTuple):
    """Lines of one file that a tool has shown; 0 to 0 where it only named the file."""

    file: str
    stamp: int  # the file's state then
    first: int
    last: int
    symbol: str
    compacted: bool = False  # the model has only a summary of that answer now


class Shown(NamedTuple):
    """One answer."""

    tool: str
    subject: Sighting | None  # the definition of the symbol that it was about
    rows: list[Sighting]
    lists_uses: bool  # of the subject

    @property
    def sightings(self) -> list[Sighting]:
        return [self.subject, *self.rows] if self.subject else self.rows


def save(ctx: Context, handles: Mapping[str, object]) -> None:
    """Keeps JSON values for the rest of this branch. A key is an id with its prefix, such as `tg-3f9a`."""
    if len(json.dumps(handles)) > MAX_HANDLE_BYTES:
        raise BridgeError(f"The result is too large to keep (over {MAX_HANDLE_BYTES >> 10} KB); narrow the request.")
    if handles:
        ctx.host.save_entry({**handles, "version": VERSION})


async def load(ctx: Context, key: str) -> Any:
    """The value last saved under the key, or None. A session file can be edited, so check the value's shape."""
    entries = await _entries(ctx, key, 1)
    return entries[-1][key] if entries else None


def record(ctx: Context, tool: str, details: Mapping[str, Any]) -> None:
    """Notes what a finished answer shows."""
    files: dict[str, list[Any]] = {}

    def note(file: object, first: int, last: int, symbol: object) -> None:
        if isinstance(file, str) and (file in files or (stamp := stamp_now(ctx, file)) is not None):
            known = files.get(file) or files.setdefault(file, [stamp])
            known.append([first, last, symbol] if symbol else [first, last])

    match details:
        case {"symbol": str(symbol), "location": {"file": file, "line": int(line)}}:
            note(file, line, line, symbol)
    has_subject = bool(files)
    for item in details["items"][:_MAX_ROWS]:
        for first, last in item.get("shownLines") or [_lines_shown(item, details.get("bodyLines"))]:
            note(item.get("file"), first, last, item.get("symbol"))
    if files:
        entry = {"version": VERSION, "tool": tool, "shown": [[file, *rest] for file, rest in files.items()]}
        flags = {"subject": has_subject, "uses": any("role" in item for item in details["items"])}
        ctx.host.save_entry(entry | {flag: True for flag, holds in flags.items() if holds})


async def history(ctx: Context) -> list[Shown]:
    """The latest answers on this branch, oldest first."""
    return [shown for entry in await _entries(ctx, "shown", _MAX_CALLS) if (shown := _parsed(entry))]


def stamp_now(ctx: Context, file: str) -> int | None:
    """Differs once the file has been written. None if it is no file."""
    path = os.path.join(ctx.cwd, file)
    return checksum(stamp) if os.path.isfile(path) and (stamp := stamp_at(path)) else None


def has_seen(ctx: Context, sightings: Iterable[Sighting], file: str, first: int, last: int) -> bool:
    """Whether all of these lines were shown since the file last changed, and the model still has them."""
    stamp = stamp_now(ctx, file)
    current = (s for s in sightings if s.file == file and s.stamp == stamp and not s.compacted)
    for start, end in sorted((s.first, s.last) for s in current):
        if start <= first:
            first = max(first, end + 1)
    return first > last


def _lines_shown(item: Mapping[str, Any], body: list[int] | None) -> tuple[int, int]:
    line = item.get("line") or 0
    if body:
        return body[0], body[1]
    if "symbol" in item or "character" in item:  # its `endLine` is where it ends, not what was shown
        return line, line
    return (line, item["endLine"]) if "endLine" in item else (0, 0)


async def _entries(ctx: Context, key: str, last: int) -> list[dict[str, Any]]:
    return [entry for entry in await ctx.host.entries(key, last) if entry.get("version") == VERSION]


def _parsed(entry: dict[str, Any]) -> Shown | None:
    try:
        rows = [
            Sighting(str(file), int(stamp), int(first), int(last), "".join(symbol), "compacted" in entry)
            for file, stamp, *ranges in entry["shown"]
            for first, last, *symbol in ranges
        ]
        subject = rows.pop(0) if entry.get("subject") else None
        return Shown(str(entry["tool"]), subject, rows, bool(entry.get("uses")))
    except (TypeError, ValueError, LookupError, OverflowError):
        return None
