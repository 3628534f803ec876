"""JavaScript's lookups of a member by a computed name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.source import Location, Source, Span

_SUBSCRIPT = rb"(?<![\w$])(?P<receiver>%s)(?:\?\.)?\[(?P<key>[^\]\n]+)\](?P<call>(?:\?\.)?\(|\.(?:bind|call|apply)\b)?"
# A literal names one member, and a constant is mostly a symbol.
_FIXED = re.compile(rb"""\s*(?:(["'])[^"']*\1|\d+|Symbol\.\w+|k[A-Z]\w*|[A-Z][A-Z_\d]+)\s*""")
_TEXT = re.compile(rb"""["']([\w$]+)["']|[`}]([\w$]+?)(?:`|\$\{)""")


class Subscript(NamedTuple):
    at: Location
    receiver: str


def computed_subscripts(source: Source, table: str | None, name: str) -> Iterator[Subscript]:
    """Those whose key can spell the name: all on the table, or else those that call, as objects also hold data."""
    pattern = re.compile(_SUBSCRIPT % (re.escape(table.encode(errors="replace")) if table else rb"[\w$.]++"))
    for found in pattern.finditer(source.data):
        if not _FIXED.fullmatch(found["key"]) and (found["call"] or table):
            pieces = (b"".join(piece).decode(errors="replace") for piece in _TEXT.findall(found["key"]))
            if all(piece in name for piece in pieces):
                yield Subscript(Location(source, Span(*found.span())), found["receiver"].decode(errors="replace"))
