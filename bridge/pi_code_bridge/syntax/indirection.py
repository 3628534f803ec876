"""Where a function or class goes by another name: a variable's, or the word for an object's own class."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Location, Source, Span
from .expressions import span_of
from .mentions import callee_name
from .modules.text import is_field, parts_of, text_of
from .nodes import node_at, outwards, python_function_around, words
from .operands import names_in
from .surroundings import is_called
from .unwrapping import hits, hits_in_statement, places

_MEMBERS = words("attribute member_expression selector_expression")
# For each kind of assignment, the fields of its variable and of its value.
_ASSIGNMENTS = {
    "assignment": ("left", "right"),
    "variable_declarator": ("name", "value"),
    "short_var_declaration": ("left", "right"),
    "var_spec": ("name", "value"),
}
_HOLDERS = {
    "assignment_expression": "left",
    "variable_declarator": "name",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_BOUND_ALONE = re.compile(rb"\.bind\(\s*[\w$.]+[\s,]*\)")
_REBINDING = re.compile(rb"\bthis\.([\w$#]+)\s*=\s*this\.(\1)\.bind\(this\)")
_OWN_CLASS = re.compile(rb"(?<![\w.])(?:cls\b|self\.__class__\b|type\(self\))")
_CLASS_PARAMETER = re.compile(rb"@classmethod\s+(?:async )?def \w+\((?!cls\b)(?P<at>\w+)")
_CLASS_OF_OTHER = re.compile(
    rb"(?<![\w.])(?:(?P<call>type)\((?!self\))(?P<of>[\w.]+)\)|(?!self\.__class__)(?P<in>[\w.]+)\.(?P<member>__class__))\("
)
CLASS_OF_OTHER_WORDS = ("type(", ".__class__(")  # one is in each such call
_CALLING = words("map starmap partial")
_REDUCERS = words("__reduce__ __reduce_ex__")


def variable_given(source: Source, name: Span) -> Span | None:
    """`save` in `save = cart.store` or `cart.store.bind(cart)`, where the name is `store` and no type is declared."""
    value, bound = node_at(source, name), _BOUND_ALONE.match(source.data, name.end)
    end = bound.end() if bound else name.end

    def is_same_function(node: Node) -> bool:
        is_binding = bound and node.type in ("member_expression", "call_expression") and node.end_byte <= end
        return bool(is_binding) or _is_sole(node) or (node.type in _MEMBERS and node.end_byte == end)

    while (parent := value.parent) and is_same_function(parent):
        value = parent
    if not parent or parent.type not in _ASSIGNMENTS or parent.child_by_field_name("type"):
        return None
    left, right = _ASSIGNMENTS[parent.type]
    variable = parent.child_by_field_name(left)
    is_chained = parent.parent is not None and parent.parent.type in _ASSIGNMENTS
    if is_chained or not (variable and is_field(parent, right, value)):
        return None
    return span_of(variable) if text_of(source, variable).isidentifier() else None


def rebinds_itself(source: Source, name: Span) -> bool:
    """Either name in `this.save = this.save.bind(this)`, after which calls take the same arguments."""
    return any(name in (hit.at(1).span, hit.at(2).span) for hit in hits_in_statement(_REBINDING, source, name.start))


def is_kept_under_its_name(source: Source, name: Span) -> bool:
    """As in `{ save: cart.save.bind(cart) }`. Calls of what holds it then look like the function's own."""
    holders = (node for node in outwards(node_at(source, name)) if node.type in _HOLDERS)
    if not (holder := next(holders, None)):
        return False
    key = text_of(source, holder.child_by_field_name(_HOLDERS[holder.type]))
    return key.rpartition(".")[2].strip("\"'") == source.text(name)


def _is_sole(listed: Node) -> bool:
    return listed.type == "parenthesized_expression" or (listed.type == "expression_list" and listed.child_count == 1)


def own_class_uses(source: Source, within: Span) -> Iterator[Span]:
    """In Python: the calls of a variable that holds the object's class, and where the class is given to a caller."""
    variables = [at.span for at in places(_CLASS_PARAMETER, source, within)]
    for _, span in places(_OWN_CLASS, source, within):
        node = node_at(source, span)
        if span_of(node) == span and node.type != "string_content":
            variables += filter(None, [variable_given(source, span)])
            if _is_given_to_caller(source, node):
                yield span
    for variable in variables:
        if function := python_function_around(node_at(source, variable)):
            uses = (span for word, span in names_in(source, span_of(function)) if word == source.text(variable))
            yield from (span for span in uses if is_called(source, span))


def _is_given_to_caller(source: Source, node: Node) -> bool:
    if not (parent := node.parent) or parts_of(parent)[0] != node:
        return False
    if parent.type == "argument_list" and parent.parent:
        return callee_name(source, parent.parent) in _CALLING
    function = python_function_around(node) if parent.type in ("tuple", "expression_list") else None
    return function is not None and text_of(source, function.child_by_field_name("name")) in _REDUCERS


def calls_of_a_class_of(source: Source) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Python's `type(x)(…)` and `x.__class__(…)`: the word that is called, and the object."""
    for hit in hits(_CLASS_OF_OTHER, source):
        word, subject = ("call", "of") if hit.match["call"] else ("member", "in")
        yield hit.at(word).span, tuple(hit.match[subject].decode().split("."))


def is_written_as_value(source: Source, name: Span) -> bool:
    """As in `wrap(function name() {})` and `return function name() {}`, where the name is only for its own body."""
    function = node_at(source, name).parent
    holder = function.parent if function and function.type == "function_expression" else None
    return holder is not None and holder.type in ("arguments", "return_statement", "parenthesized_expression")


def methods_called_on(source: Source, class_name: str) -> Iterator[Location]:
    """Of a Python class, other than those that are given `self`."""
    pattern = rb"(?<![\w.])%s\.(?!__)(\w+)\((?!\s*self\b)" % re.escape(class_name.encode(errors="replace"))
    return (Location(source, Span(*found.span(1))) for found in re.finditer(pattern, source.data))
