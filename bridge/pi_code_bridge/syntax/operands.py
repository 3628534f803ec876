"""What an expression reads, and what evaluating it may change."""

from collections.abc import Iterator
from enum import IntEnum

from tree_sitter import Node

from ..core.source import Source, Span
from .dialects import Dialect, dialect_of
from .expressions import span_of
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, parsed, words

_FUNCTIONS = words("""lambda arrow_function function_expression generator_function func_literal closure_expression
    lambda_expression""")
_CALLS = words("call call_expression new_expression method_invocation object_creation_expression macro_invocation")
_CHANGES = words("""await await_expression yield yield_expression named_expression assignment_expression
    update_expression augmented_assignment_expression compound_assignment_expr try_expression delete_expression
    co_await_expression list_comprehension set_comprehension dictionary_comprehension""")
_READS = words("""attribute subscript member_expression subscript_expression selector_expression index_expression
    field_expression field_access array_access pointer_expression list_splat dictionary_splat spread_element
    interpolation""")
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


class Effect(IntEnum):
    NONE = 0
    NAMES = 1  # it reads variables
    READS = 2  # it reads the state of an object
    CHANGES = 3


def effect_of(source: Source, span: Span) -> Effect:
    dialect, effect, pending = dialect_of(source.path), Effect.NONE, [node_at(source, span)]
    if pending[0].type == "token_tree":
        return Effect.CHANGES if b"(" in source.data[span.start : span.end] else Effect.NAMES
    while pending:
        node = pending.pop()
        is_call = node.type in _CALLS
        is_pure = is_call and dialect and text_of(source, node.child_by_field_name("function")) in dialect.pure
        is_operation = node.type == "unary_expression" and node.children[0].type in ("<-", "delete")
        if node.type in _CHANGES or is_operation or (is_call and not is_pure):
            return Effect.CHANGES
        if is_call or node.type in _READS:
            effect = Effect.READS
        elif node.type in _NAMES:
            effect = max(effect, Effect.NAMES)
        if node.type not in _FUNCTIONS:
            pending += node.named_children
    return effect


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


def is_only_named(source: Source, name: Span) -> bool:
    """Exported or asked for its type, so that nothing calls the function through this mention."""
    node = node_at(source, name)
    parent = node.parent
    if not parent:
        return False
    if parent.type in ("export_specifier", "export_statement", "type_query", "using_declaration"):
        return True
    # `module.exports = f`, `exports.f = f` and `module.exports = { f }`
    holder = parent.parent if parent.type == "pair" else parent
    assignment = holder.parent if holder and holder.type == "object" else holder
    if assignment and assignment.type == "assignment_expression":
        return text_of(source, assignment.child_by_field_name("left")).startswith(("module.exports", "exports."))
    # `f.__doc__` and `f.cache_clear()`, as against `f.call(…)`
    if parent.type in ("attribute", "member_expression") and parts_of(parent)[0] == node:
        return text_of(source, parts_of(parent)[-1]) in (
            "__name__",
            "__doc__",
            "cache_clear",
            "cache_info",
            "name",
        )
    return False
