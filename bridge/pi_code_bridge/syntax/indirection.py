"""Where a function or class goes by another name: a variable's, or the word for an object's own class."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Source, Span
from .expressions import span_of
from .mentions import callee_name
from .modules.text import is_field, parts_of, text_of
from .nodes import node_at, outwards, words
from .operands import names_in
from .surroundings import is_called

_MEMBERS = words("attribute member_expression selector_expression")
# For each kind of assignment, the fields of its variable and of its value.
_ASSIGNMENTS = {
    "assignment": ("left", "right"),
    "variable_declarator": ("name", "value"),
    "short_var_declaration": ("left", "right"),
    "var_spec": ("name", "value"),
}
_OWN_CLASS = re.compile(rb"(?<![\w.])(?:cls\b|self\.__class__\b|type\(self\))")
_CLASS_PARAMETER = re.compile(rb"@classmethod\s+(?:async )?def \w+\(\s*(?!cls\b)(\w+)")
_CLASS_OF_OTHER = re.compile(
    rb"(?<![\w.])(?:(?P<call>type)\((?!self\))(?P<of>[\w.]+)\)|(?!self\.__class__)(?P<in>[\w.]+)\.(?P<member>__class__))\("
)
CLASS_OF_OTHER_WORDS = ("type(", ".__class__(")  # one is in each such call
_CALLING = words("map starmap partial")
_REDUCERS = words("__reduce__ __reduce_ex__")


def variable_given(source: Source, name: Span) -> Span | None:
    """`save` in `save = cart.store`, where the name is `store` and no type is declared."""
    value = node_at(source, name)
    while (parent := value.parent) and (_is_sole(parent) or (parent.type in _MEMBERS and parent.end_byte == name.end)):
        value = parent
    if not parent or parent.type not in _ASSIGNMENTS or parent.child_by_field_name("type"):
        return None
    left, right = _ASSIGNMENTS[parent.type]
    variable = parent.child_by_field_name(left)
    is_chained = parent.parent is not None and parent.parent.type in _ASSIGNMENTS
    if is_chained or not (variable and is_field(parent, right, value)):
        return None
    return span_of(variable) if text_of(source, variable).isidentifier() else None


def _is_sole(listed: Node) -> bool:
    return listed.type == "parenthesized_expression" or (listed.type == "expression_list" and listed.child_count == 1)


def own_class_uses(source: Source, within: Span) -> Iterator[Span]:
    """In Python: the calls of a variable that holds the object's class, and where the class is given to a caller."""
    variables = [Span(*found.span(1)) for found in _CLASS_PARAMETER.finditer(source.data, *within)]
    for found in _OWN_CLASS.finditer(source.data, *within):
        node = node_at(source, span := Span(*found.span()))
        if span_of(node) == span and node.type != "string_content":
            variables += filter(None, [variable_given(source, span)])
            if _is_given_to_caller(source, node):
                yield span
    for variable in variables:
        if function := _function_around(node_at(source, variable)):
            uses = (span for word, span in names_in(source, span_of(function)) if word == source.text(variable))
            yield from (span for span in uses if is_called(source, span))


def _is_given_to_caller(source: Source, node: Node) -> bool:
    if not (parent := node.parent) or parts_of(parent)[0] != node:
        return False
    if parent.type == "argument_list" and parent.parent:
        return callee_name(source, parent.parent) in _CALLING
    function = _function_around(node) if parent.type in ("tuple", "expression_list") else None
    return function is not None and text_of(source, function.child_by_field_name("name")) in _REDUCERS


def _function_around(node: Node) -> Node | None:
    return next((one for one in outwards(node) if one.type == "function_definition"), None)


def calls_of_a_class_of(source: Source) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Python's `type(x)(…)` and `x.__class__(…)`: the word that is called, and the object."""
    for found in _CLASS_OF_OTHER.finditer(source.data):
        word, subject = ("call", "of") if found["call"] else ("member", "in")
        yield Span(*found.span(word)), tuple(found[subject].decode().split("."))
