"""Where Python code uses the names of its module."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ...core.source import Source, Span
from ..expressions import span_of
from .python_imports import STATEMENTS, is_for_types
from .records import Use
from .text import above, is_field, parts_of, root_of, text_of, types_in

_Path = list[tuple[Node, Node]]  # as `above` gives it
_FUNCTIONS = ("function_definition", "lambda")
_STORES = ("module", "expression_statement", "assignment", "list", "tuple", "set", "dictionary", "pair")
_TYPE_COMMENT = re.compile(rb"#\s*type:(?!\s*ignore\b)([^#]*)")
_POSTPONED = re.compile(rb"^from __future__ import [^#\n]*annotations", re.MULTILINE)
_MEMBER = re.compile(rb"[\s\\]*\.\s*([\w\x80-\xff]+)")
_WORD = re.compile(rb"[\w\x80-\xff]+")
_LABELS = {
    "attribute": "attribute",
    "keyword_argument": "name",
    "function_definition": "name",
    "class_definition": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
}


def uses(source: Source, nodes: Iterable[Node]) -> Iterator[tuple[Use, int | None]]:
    """Each with the offset at which variables can hide it, if they can."""
    is_postponed = source.path.endswith(".pyi") or bool(_POSTPONED.search(source.data.removeprefix(b"\xef\xbb\xbf")))
    for node in nodes:
        if node.type == "string_content" and node.parent:
            yield from ((use, None) for use in _in_string(source, node, node.parent))
        elif node.type == "comment" and (found := _TYPE_COMMENT.match(source.data, *node.byte_range)):
            yield from ((use, None) for use in types_in(source, Span(*found.span(1))))
        elif node.type == "identifier" and (parent := node.parent) and _is_variable(node, parent):
            path = list(above(node))
            if not any(outer.type in STATEMENTS for outer, _ in path[:3]) and not _is_field_name(node, path):
                seen_from = None if parent.type == "global_statement" else _seen_from(node, path)
                yield _use(source, node, path, is_postponed), seen_from


def is_evaluated(source: Source, use: Use) -> bool:
    """At run time. An annotation in a function's body is not, nor is a block for type checkers."""
    node = root_of(source).descendant_for_byte_range(*use.span)
    if not node or use.in_type or use.exported:
        return False
    around = (parent for parent, child in above(node) if child.type == "block" or parent.type == "type")
    return use.eager or not any(parent.type == "type" or is_for_types(source, parent) for parent in around)


def dotted_use(source: Source, name: Span) -> Use:
    """By the text alone, as if it ran while the file loads."""
    members, end = [], name.end
    while member := _MEMBER.match(source.data, end):
        members.append(Span(*member.span(1)))
        end = member.end()
    return Use(source.text(name), name, tuple(members), eager=True)


def _is_variable(node: Node, parent: Node) -> bool:
    if parent.type in _LABELS and is_field(parent, _LABELS[parent.type], node):
        return False
    if parent.type in ("dotted_name", "member_type") and node != parent.children[0]:
        return False
    declaring = parent.parent if parent.type.endswith("_splat_pattern") and parent.parent else parent
    return declaring.type not in ("parameters", "lambda_parameters", "typed_parameter")


def _is_field_name(node: Node, path: _Path) -> bool:
    parent, outer = path[0][0], path[:3][-1][0]
    return parent.type == "assignment" and outer.type == "class_definition" and is_field(parent, "left", node)


def _use(source: Source, node: Node, path: _Path, is_postponed: bool) -> Use:
    members, whole = [], node
    for parent, child in path:
        if parent.type == "dotted_name":
            members = [span_of(part) for part in parts_of(parent)[1:]]
        if parent.type not in ("attribute", "member_type") or child != parent.children[0]:
            break
        members.append(span_of(parent.children[-1]))
        whole = parent
    in_type = is_postponed and any(parent.type == "type" for parent, _ in path)
    is_deferred = any(
        (parent.type in _FUNCTIONS and is_field(parent, "body", child))
        or (child.type == "block" and is_for_types(source, parent))
        or parent.type == "type_alias_statement"
        for parent, child in path
    )
    holder = whole.parent or whole
    return Use(
        text_of(source, node),
        span_of(node),
        tuple(members),
        eager=not is_deferred and not in_type,
        in_type=in_type,
        called=holder.type == "decorator" or is_field(holder, "function", whole),
        stored=not members and all(parent.type in _STORES for parent, _ in path),
        is_base=bool(holder.parent and is_field(holder.parent, "superclasses", holder)),
        written=path[0][0].type in ("global_statement", "delete_statement"),
    )


def _seen_from(node: Node, path: _Path) -> int:
    """Defaults, annotations and a comprehension's first iterable are evaluated outside the scope that they stand in."""
    for parent, child in path:
        if parent.type in _FUNCTIONS:
            return node.start_byte if is_field(parent, "body", child) else parent.start_byte - 1
        if parent.type == "for_in_clause" and is_field(parent, "right", child) and parent.parent:
            is_first = parts_of(parent.parent)[1] == parent
            return parent.parent.start_byte - 1 if is_first else node.start_byte
    return node.start_byte


def _in_string(source: Source, content: Node, string: Node) -> Iterator[Use]:
    if is_export_list(source, [string, *(parent for parent, _ in above(string))][-2]):
        words = split_words(source, string) or [span_of(content)]
        yield from (Use(source.text(word), word, exported=True) for word in words)
    elif _names_a_type(source, string):
        yield from types_in(source, span_of(content))


def is_export_list(source: Source, statement: Node) -> bool:
    return source.data.startswith(b"__all__", statement.start_byte)


def split_words(source: Source, string: Node) -> list[Span]:
    """As in `"tax total".split()`."""
    is_split = string.parent and is_field(string.parent, "object", string)
    if not (is_split and text_of(source, string.next_named_sibling) == "split"):
        return []
    return [Span(*word.span()) for word in _WORD.finditer(source.data, *string.children[1].byte_range)]


def _names_a_type(source: Source, string: Node) -> bool:
    for parent, child in above(string):
        if parent.type in ("subscript", "generic_type"):
            generic = text_of(source, parent.children[0]).rpartition(".")[2]
            if generic in ("Literal", "Annotated"):
                return False
            if (
                generic.istitle() or generic in ("list", "dict", "set", "tuple", "type")
            ) and parent.type == "subscript":
                return True
        elif parent.type == "argument_list" and parent.parent:
            function = text_of(source, parent.parent.children[0]).rpartition(".")[2]
            is_first = child == parts_of(parent)[0]
            return (function == "cast" and is_first) or (function == "TypeVar" and not is_first)
        elif parent.type == "assignment":
            annotation = parent.child_by_field_name("type")
            return child == annotation or text_of(source, annotation).strip("\"'").endswith("TypeAlias")
        elif parent.type in ("typed_parameter", "typed_default_parameter", "function_definition"):
            return child.type == "type"
    return False
