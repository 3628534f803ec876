"""Reads whether a Python decorator leaves the arguments of what it decorates to the callers."""

from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Source, Span
from .expressions import span_of
from .mentions import callee_name, is_inert_node
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, outwards
from .operands import names_in

_COPY_ATTRIBUTES = ("wraps", "update_wrapper", "markcoroutinefunction")


class _Opaque(Exception):
    """The function is stored, handed on, or called with arguments of the decorator's choice."""


def leading_parameters(source: Source, name: Span, is_factory: bool) -> int | None:
    """How many the decorator's wrappers name before they relay `*args, **kwargs`. None if it does anything else.

    A factory is called to make the decorator, as in `@retry(3)`.
    """
    function = node_at(source, name).parent
    if not function or function.type != "function_definition":
        return None
    reader = _Reader(source)
    try:
        reader.read(function, is_factory)
    except _Opaque:
        return None
    return reader.leading


def is_called_decorator(source: Source, decorator: Span) -> bool:
    return any(part.type == "call" for part in parts_of(node_at(source, decorator)))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._seen: set[Node] = set()
        self.leading = 0

    def read(self, function: Node, is_factory: bool = False) -> None:
        if function in self._seen:
            return
        self._seen.add(function)
        parameters = self._parameters(function)
        holders = set() if is_factory or not parameters else self._holders(function, parameters[0].lstrip("*"))
        results = [self._unwrapped(value) for value in _results(function)]
        for result in results:
            if self._text(result) not in holders:
                callee = result.child_by_field_name("function") if result.type == "call" else result
                self.read(self._function_named(callee))
        gives_it_back = any(result.type == "call" or self._text(result) in holders for result in results)
        if not results or not (is_factory or gives_it_back):
            raise _Opaque

    def _holders(self, function: Node, parameter: str) -> set[str]:
        """The names that stand for the decorated function or a wrapper of it."""
        holders, pending = {parameter}, [parameter]
        while pending:
            for use in self._uses(function, pending.pop()):
                if (holder := self._next_holder(use)) and holder not in holders:
                    holders.add(holder)
                    pending.append(holder)
        return holders

    def _next_holder(self, use: Node) -> str:
        parent = use.parent
        if not parent or is_inert_node(self._source, use):
            return ""
        if parent.type == "call":
            return self._relaying_wrapper(parent)
        if parent.type == "assignment" and (left := parent.child_by_field_name("left")) and left.type == "identifier":
            return self._text(left)
        call = next((one for one in outwards(parent) if one.type not in ("argument_list", "list_splat")), parent)
        if call.type == "call":
            is_raised = call.parent is not None and call.parent.type == "raise_statement"
            if self._unwrapped(call) == self._unwrapped(use):
                return self._next_holder(call)
            if not (is_raised or callee_name(self._source, call) in _COPY_ATTRIBUTES):
                if parts_of(call.child_by_field_name("arguments"))[0].end_byte != use.end_byte:
                    raise _Opaque
                self.read(self._function_named(call.child_by_field_name("function")))
                return self._next_holder(call)
        elif parent.type not in ("return_statement", "function_definition", "expression_statement"):
            raise _Opaque
        return ""

    def _relaying_wrapper(self, call: Node) -> str:
        wrapper = next(one for one in outwards(call) if one.type in ("function_definition", "lambda"))
        parameters, outer = self._parameters(wrapper), wrapper.parent
        stars = [len(one) - len(one.lstrip("*")) for one in parameters]
        passed = [self._text(one) for one in parts_of(call.child_by_field_name("arguments"))]
        is_relayed = len(passed) == len(parameters) and passed[-2:] == parameters[-2:]
        is_relayed = is_relayed and not any(one.startswith("*") or "=" in one for one in passed[:-2])
        if wrapper.type == "lambda" or not is_relayed or stars[-2:] != [1, 2]:
            raise _Opaque
        for collector in parameters[-2:]:
            for use in self._uses(wrapper, collector.lstrip("*")):
                relay = use.parent.parent if use.parent and use.parent.type.endswith("_splat") else None
                if not relay or not relay.parent or self._callee(relay.parent) != self._callee(call):
                    raise _Opaque
        decorators = parts_of(outer)[:-1] if outer and outer.type == "decorated_definition" else []
        if any(callee_name(self._source, parts_of(one)[0]) != "wraps" for one in decorators):
            raise _Opaque
        self.leading = max(self.leading, len(parameters) - 2)
        return self._text(wrapper.child_by_field_name("name"))

    def _unwrapped(self, value: Node) -> Node:
        """`wrapper`, in `wraps(f)(wrapper)`, `update_wrapper(wrapper, f)` and `cast(F, wrapper)`."""
        callee, arguments = value.child_by_field_name("function"), parts_of(value.child_by_field_name("arguments"))
        if not callee or not arguments:
            return value
        if callee_name(self._source, value) == "cast":
            return self._unwrapped(arguments[-1])
        is_copied = callee_name(self._source, value) == "update_wrapper" or callee_name(self._source, callee) == "wraps"
        return self._unwrapped(arguments[0]) if is_copied else value

    def _function_named(self, name: Node | None) -> Node:
        for block in (one for one in outwards(name) if one.type in ("block", "module")):
            for one in parts_of(block):
                if one.type == "function_definition" and self._text(one.child_by_field_name("name")) == self._text(
                    name
                ):
                    return one
        raise _Opaque

    def _parameters(self, function: Node) -> list[str]:
        """With their stars, and without types or defaults."""
        listed = parts_of(function.child_by_field_name("parameters"))
        return [self._text(parts_of(one)[0] if one.type.endswith("_parameter") else one) for one in listed]

    def _uses(self, function: Node, name: str) -> list[Node]:
        body = function.child_by_field_name("body") or function
        spans = (span for word, span in names_in(self._source, span_of(body)) if word == name)
        return [node_at(self._source, span) for span in spans]

    def _callee(self, call: Node) -> str:
        return self._text(call.child_by_field_name("function"))

    def _text(self, node: Node | None) -> str:
        return text_of(self._source, node)


def _results(function: Node) -> Iterator[Node]:
    for node in (node for node in descendants(function) if node.type == "return_statement"):
        if next(one for one in outwards(node) if one.type == "function_definition") == function:
            yield from parts_of(node)
