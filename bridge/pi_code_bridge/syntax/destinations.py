"""Where a Python value goes next, for a string or a table that may only end in a message."""

import keyword
import re
from itertools import pairwise
from typing import Literal, NamedTuple

from tree_sitter import Node

from ..core.source import Source, Span
from .expressions import span_of
from .listed_names import is_plain_text
from .mentions import callee_name
from .modules.text import above, is_field, parts_of, text_of
from .nodes import node_at, outwards

_PASSING = ("parenthesized_expression", "conditional_expression", "boolean_operator", "concatenated_string")
_TESTS = ("if_statement", "elif_clause", "not_operator")
_WORDS = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+")


class Destination(NamedTuple):
    # `text`: filled into the format at the span. `variable`: given to that name. `argument`: the span is one.
    kind: Literal["nowhere", "text", "variable", "argument", "unknown"]
    span: Span


def destination(source: Source, value: Span, is_table: bool = False) -> Destination:
    for parent, node in above(node_at(source, value)):
        is_filling = parent.type == "tuple" and parent.parent is not None and parent.parent.type == "binary_operator"
        if not (parent.type in _PASSING or is_filling or (is_table and _is_copied(source, parent))):
            return _next(source, parent, node, is_table)
    return Destination("unknown", value)


def _is_copied(source: Source, parent: Node) -> bool:
    """As in `{**table}` and `table.copy()`."""
    is_method = parent.type == "attribute" and text_of(source, parts_of(parent)[-1]) == "copy"
    is_call = parent.type == "call" and callee_name(source, parent) == "copy"
    return is_method or is_call or parent.type in ("dictionary_splat", "dictionary")


def _next(source: Source, parent: Node, node: Node, is_table: bool) -> Destination:
    first, here = parts_of(parent)[0], span_of(node)
    if parent.type in _TESTS or (is_table and _key_used(source, parent, node)):
        return Destination("nowhere", here)
    if parent.type == "interpolation" and parent.parent:
        return Destination("text", span_of(parent.parent))
    if text_of(source, parent.child_by_field_name("operator")) == "%" and is_field(parent, "right", node):
        return Destination("text", span_of(first))
    if parent.type == "assignment" and is_field(parent, "right", node) and first.type == "identifier":
        is_chained = parent.parent is not None and parent.parent.type == "assignment"
        return Destination("unknown" if is_chained else "variable", span_of(first))
    call = next((one for one in outwards(parent) if one.type not in ("keyword_argument", "argument_list")), parent)
    if call == parent or call.type != "call":
        return Destination("unknown", here)
    function = parts_of(call)[0]
    if callee_name(source, call) in ("format", "format_map") and function.type == "attribute":
        return Destination("text", span_of(parts_of(function)[0]))
    return Destination("nowhere" if callee_name(source, call) == "subTest" else "argument", here)


def _key_used(source: Source, parent: Node, table: Node) -> Node | None:
    """The string in `table["key"]`, `"key" in table` and `table.get("key")`."""
    parts, keys = parts_of(parent), []
    if parent.type == "attribute" and text_of(source, parts[-1]) in ("get", "pop", "setdefault") and parent.parent:
        keys = parts_of(parent.parent.child_by_field_name("arguments"))
    elif parent.type == "comparison_operator" and text_of(source, parent.children[-2]).endswith("in"):
        keys = parts[:1] if parts[1:] == [table] else []
    elif parent.type == "subscript" and parts[0] == table:
        keys = parts[1:]
    return keys[0] if keys and is_plain_text(keys[0]) else None


def table_with_key(source: Source, literal: Span) -> Span | None:
    """The one that is written out with this key, or asked for it."""
    node = node_at(source, literal)
    if not (parent := node.parent) or not (outer := parent.parent):
        return None
    if parent.type == "pair":
        return span_of(outer) if parts_of(parent)[0] == node else None
    holder = parts_of(outer)[0] if parent.type == "argument_list" else parent
    return next((span_of(one) for one in parts_of(holder) if _key_used(source, holder, one) == node), None)


def has_written_keys(source: Source, table: Span) -> bool:
    node = node_at(source, table)
    keys = (one.child_by_field_name("key") for one in parts_of(node))
    return node.type == "dictionary" and all(key and is_plain_text(key) for key in keys)


def is_sentence(source: Source, expression: Span) -> bool:
    """A string with two words in a row, which no code or name has, and that takes no member by what fills it."""
    node = node_at(source, expression)
    while node.type == "parenthesized_expression":
        node = parts_of(node)[0]
    text = text_of(source, node)
    pairs = (pair for words in _WORDS.findall(text) for pair in pairwise(words.split()))
    if ".%" in text or ".{" in text:
        return False
    return node.type in ("string", "concatenated_string") and any(not any(map(keyword.iskeyword, one)) for one in pairs)
