"""The strings that a Python expression can hold, where the code writes them all out."""

import re

from tree_sitter import Node

from ..core.source import Location, Source, Span
from .expressions import span_of
from .literals import content_of
from .modules.text import above, descendants, is_field, parts_of, text_of
from .nodes import node_at, outwards, python_function_around
from .unwrapping import plain_text

_SETTERS = ("assignment", "named_expression", "for_statement", "for_in_clause")
# In these a variable is only read.
_READERS = ("argument_list", "interpolation", "comparison_operator", "if_statement", "not_operator", "subscript")
_LEAVING = ("return_statement", "raise_statement", "continue_statement", "break_statement")


def names_held(source: Source, variable: Span) -> set[str] | None:
    """None if it may hold any other."""
    word = source.text(variable)
    function = python_function_around(node_at(source, variable))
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


def list_drawn_from(source: Source, expression: Span) -> Span | None:
    """`names`, where the expression stands under `if … in names`, or after a test that leaves if it is not."""
    text = source.text(expression)
    for parent, child in above(node_at(source, expression)):
        if parent.type in ("function_definition", "lambda"):
            break
        tests = []
        if parent.type in ("if_statement", "elif_clause") and is_field(parent, "consequence", child):
            tests = [(parent.child_by_field_name("condition"), "in")]
        elif parent.type == "block":
            earlier = (one for one in parts_of(parent) if one.end_byte <= child.start_byte and _leaves(one))
            tests = [(one.child_by_field_name("condition"), "not in") for one in earlier]
        for test, operator in tests:
            if test and (listed := _tested_list(source, test, text, operator)):
                return None if _is_set_in(source, expression, parent, test.end_byte) else span_of(listed)
    return None


def start_required(source: Source, listing: Span) -> str:
    """`do_`, where a loop over the listing does nothing with a name that does not start so."""
    holders = (one for one in outwards(node_at(source, listing)) if one.type in ("for_statement", "for_in_clause"))
    loop = next(holders, None)
    listed = loop and loop.child_by_field_name("right")
    if not (loop and listed and listed.start_byte < listing.end <= listed.end_byte):
        return ""
    variable = text_of(source, loop.child_by_field_name("left")).strip("(").partition(",")[0]
    test = rf"""{re.escape(variable)}\.startswith\(["'](\w+)["']\)"""
    steps = parts_of(loop.child_by_field_name("body")) if loop.type == "for_statement" else [loop.next_named_sibling]
    if not (steps and steps[0]) or steps[0].child_by_field_name("alternative"):
        return ""
    first = plain_text(Location(source, span_of(steps[0])))
    taking = re.match(rf"if {test}(?::|$| and (?!.*\bor\b))", first) if len(steps) == 1 else None
    found = taking or re.fullmatch(rf"if not {test}:\s*continue\s*", first)
    return found[1] if found else ""


def _leaves(statement: Node) -> bool:
    body = parts_of(statement.child_by_field_name("consequence"))
    return statement.type == "if_statement" and bool(body) and body[-1].type in _LEAVING


def _tested_list(source: Source, test: Node, text: str, operator: str) -> Node | None:
    parts, joint = parts_of(test), text_of(source, test.child_by_field_name("operator"))
    if test.type == "parenthesized_expression" or joint == ("and" if operator == "in" else "or"):
        return next(filter(None, (_tested_list(source, one, text, operator) for one in parts)), None)
    operators = [one.type for one in test.children_by_field_name("operators")]
    return parts[1] if operators == [operator] and text_of(source, parts[0]) == text else None


def _is_set_in(source: Source, expression: Span, within: Node, start: int) -> bool:
    """A variable of the expression is given another value between the test and the use."""
    used = descendants(node_at(source, expression))
    words = {text_of(source, one) for one in used if one.type == "identifier"}
    between = descendants(within, Span(start, expression.start))
    setting = (one for one in between if one.type in (*_SETTERS, "augmented_assignment"))
    targets = (parts_of(one)[0] for one in setting if one.end_byte < expression.start or one.type == "for_statement")
    return any(text_of(source, node) in words for one in targets for node in descendants(one))


def is_strings(source: Source, expression: Span) -> bool:
    """An empty collection is filled elsewhere."""
    items = _items(node_at(source, expression))
    return bool(items) and all(one and is_plain_text(one) for one in items)


def is_given_strings(source: Source, variable: Span) -> bool:
    return (value := value_given(source, variable)) is not None and is_strings(source, value)


def value_given(source: Source, variable: Span) -> Span | None:
    assignment = next((one for one in outwards(node_at(source, variable)) if one.type == "assignment"), None)
    value = assignment and assignment.child_by_field_name("right")
    return span_of(value) if value else None


def is_plain_text(node: Node) -> bool:
    return [part.type for part in parts_of(node)] == ["string_start", "string_content", "string_end"]
