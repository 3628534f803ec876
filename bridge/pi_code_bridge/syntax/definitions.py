"""Reads each definition's kind, extent and name out of a query's matches."""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple

from tree_sitter import Node

from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from ..core.words import without_type_arguments
from ..workspace.languages import Language
from .parsing import WINDOW, Captures, Match, Range, Text

MODULE_KINDS = frozenset({"module", "namespace"})
OWNER_KINDS = TYPE_KINDS | {"impl"}
KINDS = (
    CALLABLE_KINDS | OWNER_KINDS | VALUE_KINDS | MODULE_KINDS | {"event", "error", "property", "selector", "element"}
)

_QUALIFIED = re.compile(rb"((?:[^.:\\(]*+[.:\\]++)*+)\s*(operator\b\s*(?:\(\)|[^(]*[^\s(])|[^\s(]+)")
_WORD = re.compile(r"[\w$]+")


class Definition(NamedTuple):
    """Sorts outermost first. Without a kind, it is a function's body that has no name."""

    start: int
    negated_end: int
    order: int  # among those of the same extent
    name: Range = (0, 0)
    kind: str = ""
    qualifiers: tuple[str, ...] = ()
    captures: Captures = MappingProxyType({})


def definitions(data: bytes, language: Language, matches: Iterable[Match]) -> Iterator[Definition]:
    """Of the patterns that match one name, the first in the file wins. One without a kind rules the name out."""
    taken, is_kind = set(), KINDS.__contains__
    for _, captures in sorted(matches, key=itemgetter(0)):
        kind = next(filter(is_kind, captures), "")
        if "name" in captures:
            names, declares_function = [captures["name"][0].byte_range], False
        elif "declarator" in captures:
            names, declares_function = _declared(captures["declarator"][0])
        else:
            names, declares_function = _names_in(data, language, captures["names"][0].byte_range), False
        for name in names:
            if name[0] in taken or name[0] == name[1]:
                continue
            taken.add(order := name[0])
            if not kind:
                continue
            start, end = captures[kind][0].byte_range
            if "body" in captures:  # some grammars put it beside the header
                end = max(end, captures["body"][0].byte_range[1])
            owner = _name_at(data, captures["parent"][0].byte_range) if "parent" in captures else b""
            if "qualified" in captures or "declarator" in captures:
                owner, name = _split_qualified(data, name)
            qualifiers = tuple(_WORD.findall(owner.decode(errors="replace"))) if owner else ()
            if declares_function and kind in VALUE_KINDS:  # a prototype
                kind, captures = "function", {**captures, "function": captures[kind], "secondary": (), "prototype": ()}
            if declares_function and qualifiers:  # defined outside its class
                captures = {**captures, "parent": ()}
            yield Definition(start, -end, order, name, kind, qualifiers, captures)


def _names_in(data: bytes, language: Language, place: Range) -> list[Range]:
    start, end = place
    spans = (found.span(found.lastindex or 0) for found in re.finditer(language.names.encode(), data[start:end]))
    return [(start + first, start + last) for first, last in spans]


def _declared(node: Node | Text) -> tuple[list[Range], bool]:
    """The name at the heart of a C declarator such as `*(*name)(int)`, and whether it is a function's."""
    wrapper = ""
    while isinstance(node, Node) and node.type.endswith("_declarator") and node.named_child_count:
        if node.type not in ("parenthesized_declarator", "attributed_declarator"):
            wrapper = node.type
        node = node.child_by_field_name("declarator") or node.named_child(
            node.named_child_count - 1 if node.type != "attributed_declarator" else 0
        )
    return [node.byte_range], wrapper == "function_declarator" or (
        isinstance(node, Node) and node.type == "operator_cast"
    )


def _split_qualified(data: bytes, name: Range) -> tuple[bytes, Range]:
    found = _QUALIFIED.match(_name_at(data, name))
    return (found[1], (name[0] + found.start(2), name[0] + found.end(2))) if found else (b"", name)


def _name_at(data: bytes, place: Range) -> bytes:
    """With blanks for its type arguments."""
    text = data[place[0] : min(place[1], place[0] + WINDOW)].decode("latin-1")  # a character for each byte
    return without_type_arguments(text, " ").encode("latin-1")
