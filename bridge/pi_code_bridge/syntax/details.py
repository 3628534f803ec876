"""The bases, decorators and bodies of a file's definitions, and its string literals."""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import cast

from tree_sitter import Node

from ..core.source import Source, Span
from ..core.symbols import Decorator
from ..core.usage import TypeName
from ..workspace.languages import Language
from .expressions import Expressions, Nodes
from .parsing import WINDOW, Captures, Range, Text

# Past the mark, and past a target as in `@get:Rule`.
_DECORATOR_NAME = re.compile(rb"[@#\[\\\s]*+(?:\w+:(?!:))?((?:[\w$\x80-\xff]|::|[.\\])*)")


class Details:
    def __init__(self, source: Source, language: Language, bases: Iterable[Captures], decorators: list[Range]) -> None:
        self._source = source
        self._expressions = Expressions(source, language)
        self._decorators = sorted(decorators)
        self._bases: defaultdict[Range, dict[Range, Node]] = defaultdict(dict)
        self._qualifiers: dict[Node, Node] = {}  # where a grammar has no node for `a.B`
        for captures in cast("Iterable[Nodes]", bases):
            for base in captures["base"]:
                self._bases[captures["derived"][0].byte_range][base.byte_range] = base
                if "qualifier" in captures:
                    self._qualifiers[base] = captures["qualifier"][0]

    def bases(self, definition: Node | Text) -> tuple[TypeName, ...]:
        if not (written := self._bases.get(definition.byte_range)):
            return ()
        found: list[TypeName] = []
        qualifiers = {self._qualifiers.get(node) for node in written.values()}
        for place in sorted(written):
            if (node := written[place]) not in qualifiers:
                prefix = (self._expressions.name(self._qualifiers[node]).text,) if node in self._qualifiers else ()
                found += [base._replace(name=prefix + base.name) for base in self._expressions.types(node)]
        return tuple(found)

    def decorators(self, start: int, name_start: int) -> tuple[Decorator, ...]:
        """Those between a definition's start and its name."""
        found: list[Decorator] = []
        index = bisect_left(self._decorators, (start, 0))
        while index < len(self._decorators) and self._decorators[index][1] <= name_start:
            span = Span(*self._decorators[index])
            name = _DECORATOR_NAME.match(self._source.data, span.start, min(span.end, span.start + WINDOW))
            found.append(Decorator(name[1].decode(errors="replace") if name else "", span))
            index = bisect_left(self._decorators, (span.end, 0))  # past any in its arguments
        return tuple(found)


def body_of(definition: Node | Text, captures: Captures) -> Span | None:
    if captured := captures.get("body") or captures.get("contents"):
        return Span(*captured[0].byte_range)
    if "opening" in captures:
        return Span(captures["opening"][0].byte_range[0], definition.byte_range[1])
    body = definition.child_by_field_name("body")
    return Span(body.start_byte, body.end_byte) if body else None


def string_edges(strings: list[Range], documentation: list[Range]) -> "array[int]":
    """The start and end of each outermost string that is no documentation."""
    edges, reached, excluded = array("I"), 0, set(documentation)
    for place in sorted(strings + documentation):
        if place[0] >= reached:
            reached = place[1]
            if place not in excluded:
                edges.extend(place)
    return edges
