"""The strings that a Python variable can hold, where its function writes them all out."""

from tree_sitter import Node

from ..core.source import Source, Span
from .expressions import span_of
from .literals import content_of
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, outwards

_SETTERS = ("assignment", "named_expression", "for_statement", "for_in_clause")
# In these a variable is only read.
_READERS = ("argument_list", "interpolation", "comparison_operator", "if_statement", "not_operator", "subscript")


def names_held(source: Source, variable: Span) -> set[str] | None:
    """None if it may hold any other."""
    word = source.text(variable)
    function = next((one for one in outwards(node_at(source, variable)) if one.type == "function_definition"), None)
    values: list[Node | None] = []
    for node in descendants(function, span_of(function)) if function else ():
        if node.type != "identifier" or text_of(source, node) != word or not node.parent:
            continue
        parts = parts_of(node.parent)
        if node.parent.type in _SETTERS and parts[0] == node:
            value = node.parent.child_by_field_name("right") or parts[-1]
            values += _items(value) if node.parent.type.startswith("for_") else _choices(source, value)
        elif node.parent.type not in _READERS:
            return None
    names = {source.text(content_of(source, span_of(one))) if one and one.type == "string" else "" for one in values}
    return names if names and all(map(str.isidentifier, names)) else None


def _items(collection: Node) -> list[Node | None]:
    return [*parts_of(collection)] if collection.type in ("tuple", "list", "set", "expression_list") else [None]


def _choices(source: Source, value: Node) -> list[Node | None]:
    """Of `{…}[key]` and `{…}.get(key)`, the table's values."""
    first, *rest = parts_of(value) or [value]
    if value.type == "call" and first.type == "attribute" and text_of(source, parts_of(first)[-1]) == "get":
        first, defaults = parts_of(first)[0], parts_of(rest[0])[1:]
    elif value.type == "subscript":
        defaults = []
    else:
        return [value]
    entries = parts_of(first) if first.type == "dictionary" else [first]
    return [*(one.child_by_field_name("value") if one.type == "pair" else None for one in entries), *defaults]
