"""Where JavaScript and TypeScript code uses the names of its module."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from tree_sitter import Node

from ...core.source import Source, Span
from ..expressions import span_of
from .ecma_imports import FUNCTIONS
from .records import Use
from .text import above, descendants, is_field, parts_of, root_of, text_of, types_in

_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_ACCESSES = ("member_expression", "nested_type_identifier", "nested_identifier")
_TYPES = ("type_query", "nested_type_identifier", "type_annotation", "type_alias_declaration", "interface_declaration")
_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "for_in_statement")
_PATTERNS = ("array_pattern", "object_pattern", "pair_pattern", "rest_pattern", "parenthesized_expression")
_WITH_DEFAULT = ("assignment_pattern", "object_assignment_pattern")
_DOCUMENTED_TYPE = re.compile(rb"@\w+\s*\{(?!@|import\()(.*)\}")
_CALLS = ("call_expression", "new_expression", "decorator")
# These call the function that they are given before they return.
_CALLS_BACK = re.compile(
    rb"every|filter|find(Last)?(Index)?|flatMap|forEach|from|groupBy|map|reduce(Right)?|replace(All)?|some|sort|toSorted"
    rb"|Promise"
)


def is_plain_script(path: str) -> bool:
    """Its types are in comments."""
    return path.endswith((".js", ".jsx", ".mjs", ".cjs"))


def uses(source: Source, nodes: Iterable[Node]) -> Iterator[tuple[Use, int | None]]:
    """Each with the offset at which variables can hide it, if they can."""
    for node in nodes:
        if node.type in _TAGS:  # unless the compiler is set to import it, markup calls `React.createElement`
            yield Use("React", Span(node.start_byte, node.start_byte), eager=not _is_deferred(source, node)), None
        elif node.type == "comment" and is_plain_script(source.path):
            for found in _DOCUMENTED_TYPE.finditer(source.data, *node.byte_range):
                yield from ((use, None) for use in types_in(source, Span(*found.span(1))))
        elif node.type in _NAMES and node.parent and _is_variable(source, node, node.parent):
            yield _use(source, node), None if node.type == "type_identifier" else node.start_byte


def _is_variable(source: Source, node: Node, parent: Node) -> bool:
    if parent.type in _TAGS:
        return not text_of(source, node)[:1].islower()
    if parent.type in _ACCESSES:
        return node == parent.children[0]
    if parent.type.endswith(("_declaration", "_signature", "_declarator")) or parent.type == "type_parameter":
        return not is_field(parent, "name", node)
    if parent.type.endswith("_parameter"):
        return not is_field(parent, "pattern", node)
    if is_field(parent, "alias", node):
        return False
    statement = next((outer for outer, _ in above(node) if outer.type.endswith("_statement")), parent)
    return statement.type != "import_statement" and not statement.child_by_field_name("source")


def _is_deferred(source: Source, node: Node) -> bool:
    for parent, child in above(node):
        is_in_function = parent.type in FUNCTIONS and child.type not in ("computed_property_name", "decorator")
        if is_in_function and not _is_run_at_once(source, parent):
            return True
        is_field_value = parent.type.endswith("field_definition") and is_field(parent, "value", child)
        if is_field_value and not _is_static(parent):
            return True
    return False


def _is_static(member: Node) -> bool:
    return any(part.type == "static" for part in member.children)


def _is_run_at_once(source: Source, function: Node) -> bool:
    """A static method may be, if the static values of its class use `this`."""
    holder = function.parent
    if holder and holder.type == "class_body":
        values = (one for one in parts_of(holder) if one.type != "method_definition" and _is_static(one))
        return _is_static(function) and any("this" in text_of(source, one) for one in values)
    return _is_called(source, holder if holder and holder.type == "parenthesized_expression" else function)


def _is_called(source: Source, node: Node) -> bool:
    holder = node.parent
    if holder and holder.type == "arguments" and holder.parent:
        callee = parts_of(holder.parent)[0]
        name = callee.child_by_field_name("property") or callee
        return _CALLS_BACK.fullmatch(source.data, *name.byte_range) is not None
    return bool(holder and holder.type in _CALLS)


def _is_written(node: Node) -> bool:
    def is_pattern(outer: Node, inner: Node) -> bool:
        return outer.type in _PATTERNS or (outer.type in _WITH_DEFAULT and is_field(outer, "left", inner))

    parent, child = next(pair for pair in above(node) if not is_pattern(*pair))
    if parent.type in _ASSIGNMENTS:
        return is_field(parent, "left", child) and not parent.child_by_field_name("kind")
    return parent.type == "update_expression"


def _use(source: Source, node: Node) -> Use:
    members, whole = [], node
    for parent, child in above(node):
        if parent.type not in _ACCESSES or child != parent.children[0]:
            break
        members.append(span_of(parent.children[-1]))
        whole = parent
    around = [parent for parent, _ in above(node)]
    in_type = node.type == "type_identifier" or any(parent.type in _TYPES for parent in around)
    is_listed = around[0].type == "export_specifier"
    return Use(
        text_of(source, node),
        span_of(node),
        tuple(members),
        eager=not (in_type or is_listed or _is_deferred(source, node)),
        in_type=in_type,
        called=_is_called(source, whole),
        written=_is_written(node),
        exported=is_listed,
    )


def calls_a_parameter(source: Source, definition: Span) -> bool:
    """Whether the function that is defined there does so before it returns."""
    nodes = descendants(root_of(source), definition)
    function = next((one for one in nodes if one.type in FUNCTIONS and definition.covers(span_of(one))), None)
    if not function or not (body := function.child_by_field_name("body")):
        return False
    header = (one for one in descendants(function) if one.type == "identifier" and one.end_byte <= body.start_byte)
    names = {text_of(source, one) for one in header}
    called = (one for one in descendants(body) if one.type == "identifier" and _is_called(source, one))

    def runs_with_it(node: Node) -> bool:
        inner = takewhile(lambda outer: outer != function, (outer for outer, _ in above(node)))
        return all(_is_run_at_once(source, one) for one in inner if one.type in FUNCTIONS)

    return any(runs_with_it(one) for one in called if text_of(source, one) in names)


def arguments_of(source: Source, callee: Use) -> Span | None:
    node = root_of(source).descendant_for_byte_range(*callee.span)
    call = next((outer for outer, _ in above(node) if outer.type in _CALLS), None) if node else None
    arguments = call.child_by_field_name("arguments") if call else None
    return span_of(arguments) if arguments else None
