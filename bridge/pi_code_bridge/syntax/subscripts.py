"""Lookups of a member by a computed name in brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.source import Location, Source, Span
from ..workspace.languages import family_of

_SUBSCRIPT = (
    rb"(?<![\w$])(?P<receiver>%s)(?: as [^()\n]+\))?(?:\?\.)?\[(?P<key>[^\]\n]+)\]"
    rb"(?P<call>(?:\?\.)?\(|\.(?:bind|call|apply)\b)?"
)
# A literal names one member, and a constant is mostly a symbol.
_FIXED = re.compile(rb"""\s*(?:(["'])[^"']*\1|\d+|Symbol\.\w+|k[A-Z]\w*|[A-Z][A-Z_\d]+)\s*""")
_KEYS_TAKEN = re.compile(rb"(?:\bObject\.(?:keys|entries)\(|\bfor \((?:\w+ )?\w+ in )([\w$.]+)\)(?!\.length)")
_TEXT = re.compile(rb"""["']([\w$]+)["']|[`}]([\w$]+?)(?:`|\$\{)""")


class Subscript(NamedTuple):
    at: Location
    receiver: str


def subscripts_of(region: Location, enumeration: str) -> Iterator[Location]:
    """As in `Level[name]`, which finds a member by its name, and in TypeScript the name by a member too."""
    source, within = region
    if family_of(source.path) in ("python", "javascript"):
        pattern = re.compile(rb"\b%s\[(?!])" % re.escape(enumeration.encode(errors="replace")))
        yield from (Location(source, Span(*found.span())) for found in pattern.finditer(source.data, *within))


def listings_of(region: Location, enumeration: str) -> Iterator[Location]:
    """As in `Object.values(Level)` and Java's `Level.values()`, which would miss a member that is deleted."""
    name = re.escape(enumeration.encode(errors="replace"))
    pattern = re.compile(rb"\b(?:values|nativeEnum|[Ee]num|allOf)\(%s\b(?!\.[A-Z])|\b%s\.values\(" % (name, name))
    return (
        Location(region.source, Span(*found.span())) for found in pattern.finditer(region.source.data, *region.span)
    )


def keys_taken(source: Source) -> Iterator[Subscript]:
    """JavaScript's `Object.keys(x)`, `Object.entries(x)` and `for (key in x)`."""
    for found in _KEYS_TAKEN.finditer(source.data):
        yield Subscript(Location(source, Span(*found.span(1))), found[1].decode())


def computed_subscripts(source: Source, table: str | None, name: str) -> Iterator[Subscript]:
    """Those whose key can spell the name: all on the table, or else those that call, as objects also hold data."""
    pattern = re.compile(_SUBSCRIPT % (re.escape(table.encode(errors="replace")) if table else rb"[\w$.]++"))
    for found in pattern.finditer(source.data):
        if not _FIXED.fullmatch(found["key"]) and (found["call"] or table):
            pieces = (b"".join(piece).decode(errors="replace") for piece in _TEXT.findall(found["key"]))
            if all(piece in name for piece in pieces):
                yield Subscript(Location(source, Span(*found.span())), found["receiver"].decode(errors="replace"))
