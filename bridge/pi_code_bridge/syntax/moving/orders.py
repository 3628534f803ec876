"""Signs that a program depends on the order in which its definitions are made."""

import re
from typing import NamedTuple

from ...core.source import Location, Source, Span
from ...core.symbols import Decorator
from ...core.usage import Call, Chain
from ..unwrapping import places, plain_text, statement

_EXTENDING = ("append", "insert", "push", "unshift")
_COUNTS = re.compile(rb"\bglobal (\w+)[\s\S]*?\b\1 *\+=|\breturn (?:\w+\+\+|\+\+\w+)")
_WRAPPER = re.compile(rb"(?m)^([ \t]+)(?:async )?def \w+\([^)]*\*.*(?:\n(?:\1[ \t].*|[ \t]*$))*")
_UNORDERED = re.compile(rb"\b(?:sorted|set|frozenset|dict|len|add|setdefault)\(|\{|\]\s*=(?!=)")
_ROUTE = re.compile(r"""@?[\w.]+\.(?:get|post|put|patch|delete|head|options|\w*route|websocket)\(["'](/[^"']*)""")
_PLACEHOLDER = re.compile(r"\{\w+(:path)?[^}]*\}")


class Route(NamedTuple):
    decorator: str
    path: str


def extended_by(call: Call) -> Chain:
    """The list that the call adds to, or the iterator that it advances."""
    if call.name == "next" and not call.receiver and len(call.arguments) == 1:
        return call.arguments[0].chain if len(call.arguments[0].chain) <= 2 else ()
    return call.receiver if call.name in _EXTENDING else ()


def counts(source: Source, function: Span) -> bool:
    return _COUNTS.search(source.data, *function) is not None


def is_in_wrapper(source: Source, decorator: Span, at: Span) -> bool:
    """In an inner function that takes any arguments, and so runs when the decorated one is called."""
    return any(wrapper.span.covers(at) for wrapper in places(_WRAPPER, source, decorator))


def keeps_order(listing: Location) -> bool:
    """The statement that collects classes does not sort them, or put them in a set or a table."""
    return _UNORDERED.search(statement(listing.source, listing.span.start)) is None


def route_of(source: Source, decorator: Decorator) -> Route | None:
    found = _ROUTE.match(plain_text(Location(source, decorator.span)))
    return Route(decorator.name, found[1]) if found else None


def overlap(one: Route, other: Route) -> bool:
    """A request can fit both, as it does `/users/me` and `/users/{id}`. FastAPI then takes the first."""
    return one.decorator == other.decorator and (_takes(one.path, other.path) or _takes(other.path, one.path))


def _takes(pattern: str, path: str) -> bool:
    first, *rest = _PLACEHOLDER.split(pattern)
    holes = (".*" if is_path else "[^/]+" for is_path in rest[::2])
    pieces = (hole + re.escape(text) for hole, text in zip(holes, rest[1::2], strict=True))
    return re.fullmatch(re.escape(first) + "".join(pieces), path) is not None
