"""Regular expressions that spell a moved path, as a test of a log's caller or a tool's `exclude` does."""

import os
import re
from collections.abc import Iterator, Sequence

from ...core.edits import TextEdit
from ...core.gaps import Gap
from ...core.source import Source, Span
from .moves import Moves
from .path_strings import is_prose

_ESCAPE = re.compile(rb"\\{1,2}[./]|\[(?:\\+/|/\\+|\.)\]\+?")
_TOKEN = re.compile(rb"\\+[a-zA-Z]|((?:[\w./-]|%s)++)" % _ESCAPE.pattern)


def expression_edits(moves: Moves, source: Source) -> Iterator[TextEdit]:
    """For those that find only files which move, and none of them afterwards. Where no edit is sure, it is a gap."""
    name, before = _name_of(moves.old), moves.before
    if not (source.holds(name) and _ESCAPE.search(source.data)) or is_prose(before.project_path(source.path)):
        return
    for found in _TOKEN.finditer(source.data):
        if not ((token := found[1]) and name in token and _ESCAPE.search(token)):
            continue
        part = _spelled(token)
        paths = [moves.of(path) for path in before.entries if part in f"/{before.project_path(path)}/"]
        afterwards = [f"/{before.project_path(path)}/" for path in paths]
        if not afterwards or any(part in path for path in afterwards):
            continue
        if renamed := _renamed(moves, token, afterwards):
            yield TextEdit(Span(*found.span()), renamed)
        else:
            moves.gaps.append(Gap("pattern_misses", (source.place(found.start()),)))


def _name_of(path: str) -> bytes:
    return os.fsencode(os.path.basename(path).partition(".")[0])


def _spelled(token: bytes) -> str:
    """As a path, between slashes."""
    plain = _ESCAPE.sub(lambda escape: b"." if b"." in escape[0] else b"/", token)
    return f"/{os.fsdecode(plain).strip('./')}/"


def _renamed(moves: Moves, token: bytes, paths: Sequence[str]) -> bytes | None:
    """With the new name, if it then finds those paths. A file's name alone may be meant for another file."""
    if "/" not in _spelled(token).strip("/") or not re.fullmatch(rb"[\w-]+", new := _name_of(moves.new)):
        return None
    places = re.finditer(re.escape(_name_of(moves.old)), token)
    tokens = (token[: place.start()] + new + token[place.end() :] for place in places)
    return next((one for one in tokens if all(_spelled(one) in path for path in paths)), None)
