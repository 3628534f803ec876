"""Lookups of a member by a computed name, as the text shows them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..core.source import Location, Source, Span
from ..workspace.languages import family_of
from .unwrapping import Hit, hits, places, unwrapped

_SUBSCRIPT = (
    rb"(?<![\w$])(?P<receiver>%s)(?: as [^()\n]+\))?(?:\?\.)?"
    rb"\[(?P<key>(?:[^\[\]\n]|\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+\])++)\]"
    rb"(?P<call>(?:!| as (?:[^()\n]|\([^()\n]*\))+\))?(?:\?\.)?\(|\.(?:bind|call|apply)\b)?"
)
# A literal names one member, and a constant is mostly a symbol.
_FIXED = re.compile(rb"""\s*(?:(["'])[^"']*\1|\d+|Symbol\.\w+|k[A-Z]\w*|[A-Z][A-Z_\d]+)\s*""")
_LISTING = re.compile(
    rb"\b(?:dir|vars|getmembers)\((?!self\b)([\w.]+)[,)]|(?<![\w.])(?!self\.)([\w.]+)\.__dict__\.items\("
)
_TAKES_METHODS = re.compile(rb"\b(?:callable|getattr|is(?:method|function|routine))\b")
_KEEPS_BY_NAME = re.compile(rb"\[\w+\] *=(?!=)|\{ ?\w+:|\bdict\((?:inspect\.)?getmembers")
_NEAR = 120  # bytes around a word that hold its statement
_KEYS_TAKEN = re.compile(rb"(?:\bObject\.(?:keys|entries)\(|\bfor \((?:\w+ )?\w+ in )([\w$.]+)\)(?!\.length)")
_GIVEN = re.compile(rb"(?<![\w$.])([\w$]+)(?:: ?[^=\n]+)? *:?=\s*\(?\s*\Z")
_REACH = 1500  # bytes in which a variable's call is looked for
_INNER_KEY = re.compile(rb"\[.*\]")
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
    return places(pattern, *region)


def keys_taken(source: Source) -> Iterator[Subscript]:
    """JavaScript's `Object.keys(x)`, `Object.entries(x)` and `for (key in x)`."""
    return (Subscript(hit.at(1), hit.match[1].decode()) for hit in hits(_KEYS_TAKEN, source))


@lru_cache(maxsize=4096)
def may_call_a_subscript(source: Source) -> bool:
    return any(computed_subscripts(source, None, None))


def keys_in(source: Source, near: Span, is_run: bool) -> Iterator[Subscript]:
    """JavaScript's computed keys, at least those in the span. With `is_run`, those whose result is called."""
    pattern = re.compile(_SUBSCRIPT % rb"[\w$.]++")
    text = unwrapped(source)
    for found in pattern.finditer(text.data, max(0, text.here(near.start) - _NEAR), text.here(near.end) + _NEAR):
        if not _FIXED.fullmatch(found["key"]) and (not is_run or found["call"] or _is_called_later(found)):
            yield Subscript(Hit(text, found).at("key"), found["receiver"].decode(errors="replace"))


@lru_cache(maxsize=4096)
def method_tables(source: Source) -> list[Subscript]:
    """Where Python goes through another object's names, and then keeps what they stand for under those names."""
    kept = filter(_keeps_methods, hits(_LISTING, source))
    return [Subscript(one.at(), (one.match[1] or one.match[2]).decode()) for one in kept]


def namespace_tables(constructor: Location, namespace: str) -> Iterator[Location]:
    """The same where a metaclass goes through the body of a new class."""
    listings = hits(rb"\b%s\.items\(" % namespace.encode(errors="replace"), *constructor)
    return (one.at() for one in listings if _keeps_methods(one))


def _keeps_methods(listing: Hit) -> bool:
    near = listing.near(_NEAR)
    return bool(_TAKES_METHODS.search(near) and _KEEPS_BY_NAME.search(near))


def _is_called_later(subscript: re.Match[bytes]) -> bool:
    """As in `const handler = this[name]` and then `handler.call(this)`."""
    code = subscript.string
    given = _GIVEN.search(code, max(0, subscript.start() - 80), subscript.start())
    if not given or code.startswith((b".", b"["), subscript.end()):
        return False
    called = re.compile(rb"(?<![\w$.])%s(?:(?:\?\.)?\(|\.(?:bind|call|apply)\()" % re.escape(given[1]))
    return called.search(code, subscript.end(), subscript.end() + _REACH) is not None


def computed_subscripts(source: Source, table: str | None, name: str | None) -> Iterator[Subscript]:
    """Those whose key can spell the name: all on the table, or else those that call, as objects also hold data."""
    pattern = re.compile(_SUBSCRIPT % (re.escape(table.encode(errors="replace")) if table else rb"[\w$.]++"))
    for hit in hits(pattern, source):
        found = hit.match
        if not _FIXED.fullmatch(found["key"]) and (found["call"] or table or _is_called_later(found)):
            pieces = (
                b"".join(piece).decode(errors="replace") for piece in _TEXT.findall(_INNER_KEY.sub(b"", found["key"]))
            )
            if name is None or all(piece in name for piece in pieces):
                yield Subscript(hit.at(), found["receiver"].decode(errors="replace"))
