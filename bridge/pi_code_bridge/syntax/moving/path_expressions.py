"""Regular expressions that spell a moved path, as a test of a log's caller or a tool's `exclude` does."""

import os
import re
from collections.abc import Iterator

from ...core.gaps import Gap
from ...core.source import Source
from .moves import Moves
from .path_strings import is_prose

_ESCAPE = re.compile(rb"\\{1,2}[./]|\[(?:\\+/|/\\+|\.)\]\+?")
_TOKEN = re.compile(rb"\\+[a-zA-Z]|((?:[\w./-]|%s)++)" % _ESCAPE.pattern)


def expressions_left(moves: Moves, source: Source) -> Iterator[Gap]:
    """Those that find only files which move, and none of them afterwards."""
    name, before = os.fsencode(os.path.basename(moves.old).partition(".")[0]), moves.before
    if not (source.holds(name) and _ESCAPE.search(source.data)) or is_prose(before.project_path(source.path)):
        return
    for found in _TOKEN.finditer(source.data):
        if not (found[1] and name in found[1] and _ESCAPE.search(found[1])):
            continue
        plain = _ESCAPE.sub(lambda escape: b"." if b"." in escape[0] else b"/", found[1])
        part = f"/{os.fsdecode(plain).strip('./')}/"
        matching = [path for path in before.entries if part in f"/{before.project_path(path)}/"]
        if matching and not any(part in f"/{before.project_path(moves.of(path))}/" for path in matching):
            yield Gap("pattern_misses", (source.place(found.start()),))
