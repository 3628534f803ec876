"""What the code of one Go declaration reads, changes and calls, by its own words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ...core.source import Span
from ..expressions import span_of
from .editing import uses
from .go_items import Declaration
from .records import Use
from .text import descendants, parts_of, root_of, text_of

_LAZY = re.compile(rb"sync\.Once(?:Func|Values?)\b")
_LITERALS = ("interpreted_string_literal", "raw_string_literal", "int_literal", "rune_literal")
_WRAPPERS = ("selector_expression", "index_expression", "slice_expression", "parenthesized_expression")


class Invocation(NamedTuple):
    name: str  # the last of the callee
    start: Use | None  # the name that the callee starts with, unless that is local
    is_selected: bool  # as in `a.f()`
    is_statement: bool  # it is made for its effect
    given: tuple[Use, ...]  # what its receiver and arguments start with


class Conduct(NamedTuple):
    read: list[Use]
    changed: list[Use]
    calls: list[Invocation]
    may_change_given: bool  # its receiver's or a parameter's contents
    entered: list[Use]  # those of the first two that are `table` in `table[key] = value`
    literals: set[str]


def conduct_of(declaration: Declaration, is_called: bool) -> Conduct:
    """A function that is only stored does not run, unless the variable that holds it `is_called`."""
    source, code = declaration.source, Span(declaration.start, declaration.span.end)
    found = {use.span.start: use for use in uses(source, within=code)}
    nodes = list(_running(root_of(source), code, is_called))
    calls = [node for node in nodes if node.type == "call_expression" and not _is_conversion(node)]

    def starts(operands: list[Node]) -> tuple[Use, ...]:
        return tuple(use for one in operands if (use := found.get(_start_of(one).start_byte)))

    def invocation(call: Node) -> Invocation:
        callee = call.children[0]
        name = text_of(source, callee.child_by_field_name("field") or _start_of(callee))
        start, is_selected = next(iter(starts([callee])), None), callee.type == "selector_expression"
        return Invocation(name, start, is_selected, _is_statement(call), starts(_operands(call)))

    targets = [target for node in nodes for target in _targets(node)]
    parts = [one for one in targets if one.type != "identifier"]
    lent = [operand for call in filter(_is_statement, calls) for operand in _operands(call)]
    parameters = (node for node in nodes if node.type.endswith("parameter_declaration"))
    names = {text_of(source, name) for one in parameters for name in one.children_by_field_name("name")}
    return Conduct(
        [use for node in nodes if node.type == "identifier" and (use := found.get(node.start_byte))],
        list(starts(targets)),
        list(map(invocation, calls)),
        any(text_of(source, _start_of(one)) in names for one in (*parts, *lent)),
        list(starts([one for one in targets if _is_entry(one)])),
        {text_of(source, node).strip('"`') for node in nodes if node.type in _LITERALS},
    )


def _running(root: Node, code: Span, is_called: bool) -> Iterator[Node]:
    stored = Span(0, 0)
    for node in descendants(root, code):
        if node.type == "func_literal" and not (is_called or stored.covers(span_of(node))) and _is_stored(node):
            stored = span_of(node)
        if code.covers(span_of(node)) and not stored.covers(span_of(node)):
            yield node


def _is_stored(function: Node) -> bool:
    holder = function.parent.parent if function.parent else None
    if function.parent and function.parent.type == "literal_element":
        return True
    if holder and holder.type == "call_expression" and _LAZY.match(holder.children[0].text or b""):
        return _is_stored(holder)
    return holder is not None and holder.type == "var_spec"


def _is_conversion(call: Node) -> bool:
    """As in `var _ Reader = (*File)(nil)`."""
    arguments = parts_of(call.child_by_field_name("arguments"))
    return call.children[0].type == "parenthesized_expression" and [one.type for one in arguments] == ["nil"]


def _is_statement(call: Node) -> bool:
    return call.parent is not None and call.parent.type.endswith(
        ("expression_statement", "go_statement", "defer_statement")
    )


def _operands(call: Node) -> list[Node]:
    receiver = [call.children[0]] if call.children[0].type == "selector_expression" else []
    return [*receiver, *parts_of(call.child_by_field_name("arguments"))]


def _targets(node: Node) -> list[Node]:
    if node.type == "assignment_statement":
        return parts_of(node.child_by_field_name("left"))
    is_changing = node.type in ("inc_statement", "dec_statement", "send_statement")
    return parts_of(node)[:1] if is_changing else []


def _is_entry(target: Node) -> bool:
    statement = target.parent.parent if target.parent else None
    operator = statement.child_by_field_name("operator") if statement else None
    is_plain = operator is not None and operator.type == "="
    return is_plain and target.type == "index_expression" and target.children[0].type == "identifier"


def _start_of(node: Node) -> Node:
    """`a` in `&a.b[0]`."""
    while node.type in (*_WRAPPERS, "unary_expression") and parts_of(node):
        node = parts_of(node)[0]
    return node
