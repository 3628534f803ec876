"""JavaScript's lookups of a member by a computed name."""

import re
from collections.abc import Iterator

from ..core.source import Location, Source, Span

_SUBSCRIPT = rb"(?<![\w$])%s(?:\?\.)?\[(?P<key>[^\]\n]+)\](?P<call>(?:\?\.)?\(|\.(?:bind|call|apply)\b)?"
# A literal names one member, and a constant is mostly a symbol.
_FIXED = re.compile(rb"""\s*(?:(["'])[^"']*\1|\d+|Symbol\.\w+|k[A-Z]\w*|[A-Z][A-Z_\d]+)\s*""")
_TEXT = re.compile(rb"""["']([\w$]+)["']|[`}]([\w$]+?)(?:`|\$\{)""")


def computed_subscripts(source: Source, within: Span, receiver: str, name: str) -> Iterator[Location]:
    """Those on the receiver whose key can spell the name. On `this`, which also holds data, only those that call."""
    pattern = re.compile(_SUBSCRIPT % re.escape(receiver.encode(errors="replace")))
    for found in pattern.finditer(source.data, *within):
        if not _FIXED.fullmatch(found["key"]) and (found["call"] or receiver != "this"):
            pieces = (b"".join(piece).decode(errors="replace") for piece in _TEXT.findall(found["key"]))
            if all(piece in name for piece in pieces):
                yield Location(source, Span(*found.span()))
