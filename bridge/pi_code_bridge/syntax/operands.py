"""What an expression reads, and what evaluating it may change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from tree_sitter import Node

from ..core.source import Source, Span
from .dialects import Dialect, dialect_of
from .expressions import span_of
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, outwards, parsed, words

_FUNCTIONS = words("""lambda arrow_function function_expression generator_function func_literal closure_expression
    lambda_expression""")
_CALLS = words("call call_expression new_expression method_invocation object_creation_expression macro_invocation")
_CALLEE_FIELDS = ("function", "constructor", "name", "type", "macro")
# Other code runs, an iterator is used up, an error is raised, or a variable outside is opened to writing.
_ANYTHING = words("""await await_expression yield yield_expression try_expression delete_expression co_await_expression
    list_comprehension set_comprehension dictionary_comprehension global_statement nonlocal_statement with_statement
    delete_statement go_statement send_statement augmented_assignment
    raise_statement throw_statement assert_statement""")
_ASSIGNMENTS = words("""assignment named_expression assignment_expression assignment_statement update_expression
    augmented_assignment_expression compound_assignment_expr inc_statement dec_statement""")
_MEMBERS = words("attribute member_expression selector_expression field_expression field_access")
_ELEMENTS = words("""subscript subscript_expression index_expression array_access pointer_expression list_splat
    dictionary_splat spread_element interpolation template_substitution range_clause for_in_statement
    enhanced_for_statement""")
_NAMES = frozenset({"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"})
_QUALIFIERS = frozenset({"type_identifier", "package_identifier", "namespace_identifier"})
# For each kind of node, the field whose identifier is no variable.
_LABELS = {
    "attribute": "attribute",
    "keyword_argument": "name",
    "field_access": "field",
    "method_invocation": "name",
    "scoped_identifier": "name",
    "qualified_identifier": "name",
    "qualified_type": "name",
    "nested_type_identifier": "name",
}


CONTENTS = "[]"  # as a field: any part of any object


@dataclass
class Footprint:
    """What some code touches, apart from what its calls do."""

    variables: list[Span] = field(default_factory=list)  # each mention
    assigned: list[Span] = field(default_factory=list)  # variables
    read: set[str] = field(default_factory=set)  # fields, by name
    written: set[str] = field(default_factory=set)
    calls: list[Span] = field(default_factory=list)  # the name of each
    does_anything: bool = False


class Effect(IntEnum):
    NONE = 0
    READS = 1
    CHANGES = 2


def effect_of(source: Source, span: Span) -> Effect:
    """Any call may change something."""
    found = footprint(source, span)
    if found.does_anything or found.calls or found.written or found.assigned:
        return Effect.CHANGES
    return Effect.READS if found.read or found.variables else Effect.NONE


def footprint(source: Source, span: Span, is_run: bool = False, constructs: bool = False) -> Footprint:
    """Of an expression, or of a function that `is_run`. What a constructor sets on its new object is no change."""
    dialect, found, root = dialect_of(source.path), Footprint(), node_at(source, span)
    if root.type == "token_tree":
        names = [at for _, at in names_in(source, span)]
        return Footprint(names, read={CONTENTS}, does_anything=b"(" in source.data[span.start : span.end])
    pending = [root]
    while pending:
        node = pending.pop()
        operator = node.children[0].type if node.type == "unary_expression" else ""
        is_python_loop = node.type == "for_statement" and node.child_by_field_name("right")
        if node.type in _ANYTHING or operator in ("<-", "delete") or is_python_loop:
            found.does_anything = True
            if node.type == "nonlocal_statement":
                found.assigned += map(span_of, parts_of(node))
        elif node.type in _CALLS:
            callee = next(filter(None, map(node.child_by_field_name, _CALLEE_FIELDS)), node)
            if dialect and text_of(source, callee) in dialect.pure:
                found.read.add(CONTENTS)
            else:
                found.calls.append(span_of(parts_of(callee)[-1] if callee.named_child_count else callee))
        elif node.type in _ASSIGNMENTS:
            _add_target(source, parts_of(node)[0], found, constructs)
        elif node.type in _MEMBERS:
            found.read.add(text_of(source, parts_of(node)[-1]))
        elif node.type in _ELEMENTS or operator == "*":
            found.read.add(CONTENTS)
        elif node.type in _NAMES and not _is_label(node):
            found.variables.append(span_of(node))
        if node.type not in _FUNCTIONS or (is_run and node == root):
            pending += node.named_children
    return found


def is_deferred(source: Source, span: Span, code: Span) -> bool:
    """It stands in a function that the code only makes."""
    return any(node.type in _FUNCTIONS and code.covers(span_of(node)) for node in outwards(node_at(source, span)))


def static_parts(source: Source, name: Span) -> list[Span]:
    """The fields and blocks that a script's class of this name runs as it is made."""
    holder = node_at(source, name).parent
    made = holder and (holder.child_by_field_name("value") or holder)
    members = parts_of(made.child_by_field_name("body")) if made else ()
    static = (one for one in members if any(child.type == "static" for child in one.children))
    return [span_of(one) for one in static if one.type != "method_definition"]


def _add_target(source: Source, target: Node, found: Footprint, constructs: bool) -> None:
    parts = parts_of(target)
    if target.type in _NAMES:
        found.assigned.append(span_of(target))
    elif target.type in ("expression_list", "pattern_list"):
        for part in parts:
            _add_target(source, part, found, constructs)
    elif target.type not in _MEMBERS:
        found.written.add(CONTENTS)
    elif not (constructs and text_of(source, parts[0]) in ("self", "this")):
        found.written.add(text_of(source, parts[-1]))


def names_in(source: Source, span: Span, types: bool = False) -> Iterator[tuple[str, Span]]:
    """The bare names of variables and functions; with `types`, of types and packages too."""
    for node in descendants(node_at(source, span), span):
        is_name = node.type in _NAMES or (types and node.type in _QUALIFIERS)
        if is_name and span.covers(span_of(node)) and not _is_label(node):
            yield text_of(source, node), span_of(node)


def _is_label(node: Node) -> bool:
    parent = node.parent
    if parent and parent.type == "token_tree":
        return node.prev_sibling is not None and node.prev_sibling.type == "."
    return parent is not None and parent.type in _LABELS and parent.child_by_field_name(_LABELS[parent.type]) == node


def as_expression(text: str, path: str, dialect: Dialect) -> tuple[Source, Span] | None:
    """The text in a file of its own, if it is one expression that can stand as an argument."""
    start, data = dialect.statement.index("%s"), text.encode(errors="replace")
    stub, span = Source(path, dialect.statement.encode() % data), Span(start, start + len(data))
    node = node_at(stub, span)
    is_one = span_of(node) == span and node.type not in ("sequence_expression", "comment") and not node.is_extra
    return (stub, span) if is_one and not parsed(stub).broken else None
