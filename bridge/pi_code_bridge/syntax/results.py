"""What a function returns and what a caller does with it, as far as syntax shows."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from ..core.source import Source, Span
from ..core.symbols import Target
from .mentions import callee_name
from .modules.text import above, descendants, is_field, nodes_at, parts_of, text_of
from .nodes import node_at, outwards, python_function_around

Shape = int | Literal["value", "generator", "nothing"]  # a number is the size of a tuple
_TUPLES = ("expression_list", "tuple")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern")
_CALLS = ("call", "call_expression")
_PASSING = ("parenthesized_expression", "conditional_expression", "boolean_operator")
_GIVING_BACK = ("cast", "setdefault")
_GIVING_ELEMENTS = ("get", "pop", "values")
_COLLECTIONS = ("list", "dictionary", "list_comprehension", "dictionary_comprehension", "generator_expression")
_BINDING = ("assignment", "named_expression", "for_statement", "for_in_clause")
_TO_BE_CALLED = ("target", "callback", "func", "function", "handler", "command")
_CALLING = ("partial", "submit", "to_thread", "call_soon", "apply_async", "map", "connect", "callable")
_PROMISED = re.compile(rb"Promise|\.then\(|(?:\breturn|=>) [\w$.]+[(<]")


def result_shapes(function: Target) -> set[Shape]:
    """Of all that a Python function returns, apart from None."""
    definition = node_at(function.source, function.symbol.name_span).parent
    exits = (one for one in descendants(definition) if one.type in ("return_statement", "yield")) if definition else ()
    own = [one for one in exits if python_function_around(one) == definition]
    if any(one.type == "yield" for one in own):
        return {"generator"}
    values = (value for one in own for value in parts_of(one) if value.type != "none")
    return {_size(value, _TUPLES) or "value" for value in values} or {"nothing"}


def _size(node: Node, kinds: tuple[str, ...]) -> int | None:
    parts = parts_of(node)
    return len(parts) if node.type in kinds and not any("splat" in part.type for part in parts) else None


def _takers(source: Source, name: Span) -> Iterator[Node]:
    """The nodes around the call of that name, from the inside."""
    call = next((one for one in outwards(node_at(source, name)) if one.type in _CALLS), None)
    return (one for one in outwards(call and call.parent) if one.type != "parenthesized_expression")


def is_awaited(source: Source, name: Span) -> bool:
    taker = next(_takers(source, name), None)
    return taker is not None and taker.type in ("await", "await_expression")


def _taker(source: Source, name: Span) -> Node | None:
    return next((one for one in _takers(source, name) if one.type != "await"), None)


def is_dropped(source: Source, name: Span) -> bool:
    """The call is a statement of its own."""
    taker = _taker(source, name)
    return taker is not None and taker.type in ("expression_statement", "block", "module")


def is_iterated(source: Source, name: Span) -> bool:
    taker = _taker(source, name)
    return taker is not None and taker.type in ("for_statement", "for_in_clause")


def unpacked_size(source: Source, name: Span) -> int | None:
    """Into how many variables the result of a Python call goes, as in `a, b = name()`."""
    taker = _taker(source, name)
    left = taker.child_by_field_name("left") if taker and taker.type == "assignment" else None
    return _size(left, _PATTERNS) if left else None


def may_return_a_promise(function: Target) -> bool:
    """A JavaScript function that is not async, and may hand on the result of one that is."""
    return _PROMISED.search(function.source.data, *function.symbol.span) is not None


def fate_of(source: Source, expression: Span) -> Literal["called", "returned", "other"]:
    fates = {_fate(source, taker, passed) for taker, passed in takers_of(source, expression)}
    return "called" if "called" in fates else "returned" if "returned" in fates else "other"


def takers_of(source: Source, expression: Span) -> Iterator[tuple[Node, Node]]:
    """Of a Python value: at once, or by way of the function's variables, the file's attributes and their elements."""
    values = [node_at(source, expression)]
    for value in values:
        taker, passed = _holder(source, value)
        yield taker, passed
        values += [one for one in _later_values(source, taker, passed) if one not in values]


def _holder(source: Source, value: Node) -> tuple[Node, Node]:
    """The node that takes the value, with the expression that passes it there."""
    taker, passed = next((pair for pair in above(value) if pair[0].type not in _PASSING), (value, value))
    if taker.type == "argument_list" and taker.parent and callee_name(source, taker.parent) in _GIVING_BACK:
        return _holder(source, taker.parent)
    return taker, passed


def _later_values(source: Source, taker: Node, value: Node) -> Iterator[Node]:
    """The expressions that may give the value again, or a collection that holds it."""
    if taker.type in _COLLECTIONS or (taker.type in ("pair", "subscript") and is_field(taker, "value", value)):
        yield taker
    elif taker.type == "attribute" and taker.parent and text_of(source, parts_of(taker)[-1]) in _GIVING_ELEMENTS:
        yield taker.parent
    elif taker.type in _TUPLES and (variable := _paired_with(taker, value)):
        yield from _reads(source, variable)
    elif taker.type in _BINDING and (target := parts_of(taker)[0]) != value:
        yield from [taker] if taker.type in ("assignment", "named_expression") else ()
        yield from _reads(source, parts_of(target)[0] if target.type == "subscript" else target)


def _paired_with(values: Node, value: Node) -> Node | None:
    """`a`, in `a, b = value, other`."""
    targets = values.parent.child_by_field_name("left") if values.parent else None
    if not targets or _size(targets, _PATTERNS) != len(parts_of(values)):
        return None
    return parts_of(targets)[parts_of(values).index(value)]


def _reads(source: Source, target: Node) -> list[Node]:
    """Of a variable in its function, or of an attribute in the file."""
    if not (function := python_function_around(target)):
        return []
    holder, _, variable = text_of(source, target).rpartition(".")
    words = (one for one in nodes_at(source, [variable]) if one.type == "identifier")
    if holder:
        return [one.parent for one in words if one.parent and one.parent.type == "attribute"]
    return [one for one in words if function.start_byte <= one.start_byte < function.end_byte]


def _fate(source: Source, taker: Node, value: Node) -> str:
    if taker.type == "keyword_argument" and text_of(source, parts_of(taker)[0]) in _TO_BE_CALLED:
        return "called"
    if taker.type == "argument_list" and taker.parent and parts_of(taker)[0] == value:
        return "called" if callee_name(source, taker.parent) in _CALLING else "other"
    is_called = taker.type == "call" and is_field(taker, "function", value)
    return "called" if is_called else "returned" if taker.type == "return_statement" else "other"
