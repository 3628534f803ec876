"""Reads a function's parameters, and the names that a parameter or an assignment binds."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..core.usage import Parameter, ParameterKind
from .expressions import Expressions, Nodes, Step, span_of

_MARKED_KINDS: tuple[ParameterKind, ...] = ("receiver", "rest", "keywords", "keyword")


class Declared(NamedTuple):
    parameter: Parameter
    target: Node | None
    shape: Nodes

    @property
    def is_self(self) -> bool:
        """An extension's receiver is not of the type around it."""
        return self.parameter.kind == "receiver" and "extended" not in self.shape


class Bound(NamedTuple):
    steps: list[Step]
    is_whole: bool  # it takes all of the value, not a part


def bound_by(expressions: Expressions, target: Node) -> Iterator[Bound]:
    """What a target assigns to, through any destructuring."""
    pending = [(target, True)]
    while pending:
        node, is_whole = pending.pop()
        shape = expressions.shape(node, "pattern")
        if not shape:
            yield Bound(expressions.steps(node), is_whole)
        elif "name" in shape:
            yield Bound([expressions.name(shape["name"][0])], is_whole)
        pending += [(inner, is_whole) for inner in shape.get("step", ())]
        pending += [(part, False) for part in shape.get("part", ())]


def declared_parameters(expressions: Expressions, function: Nodes, takes_receiver: bool) -> list[Declared]:
    unmarked: ParameterKind = "either" if "either" in function else "positional"
    found: list[Declared] = []
    for node, shape in _shapes(expressions, function):
        if "after.positional" in shape:
            found = [_with_kind(each, "positional") if each.parameter.kind == "either" else each for each in found]
        elif "before.keywords" in shape:
            unmarked = "keyword"
        elif "ignore" not in shape:
            kind = next((kind for kind in _MARKED_KINDS if kind in shape), unmarked)
            if "extended" in shape or (takes_receiver and not found and kind == "either"):
                kind = "receiver"
            if kind == "rest" and unmarked == "either":
                unmarked = "keyword"
            found += _declared(expressions, node, shape, kind)
    return found


def _shapes(expressions: Expressions, function: Nodes) -> Iterator[tuple[Node, Nodes]]:
    for node in function.get("sole", ()):
        yield node, expressions.shape(node, "parameter")
    for listed in function.get("parameters", ()):
        # Some grammars put a parameter's default or mark beside it.
        defaulted = set(expressions.shape(listed, "defaulted").get("defaulted", ()))
        variadic = set(expressions.shape(listed, "variadic").get("variadic", ()))
        for node in expressions.items(listed):
            shape = dict(expressions.shape(node, "parameter") or {"target": [node]})
            if node in defaulted:
                shape["optional"] = [node]
            if node in variadic:
                shape |= {"rest": [node], "type": []}  # the type is that of each item
            yield node, shape


def receiver_of(expressions: Expressions, function: Nodes) -> list[Declared]:
    """A receiver that is declared apart from the parameters."""
    nodes = function.get("receiver", ())
    return [each for n in nodes for each in _declared(expressions, n, expressions.shape(n, "parameter"), "receiver")]


def _declared(expressions: Expressions, node: Node, shape: Nodes, kind: ParameterKind) -> Iterator[Declared]:
    """Several where names share a type, as in `a, b int`. The last of them then has the type in its span."""
    optional = "optional" in shape or kind in ("rest", "keywords")
    targets = shape.get("target", ()) if shape else [node]
    if not targets:
        yield Declared(Parameter("", span_of(node), kind, optional), None, shape)
    for target in targets:
        whole = [steps[0] for steps, is_whole in bound_by(expressions, target) if is_whole]
        name = whole[0].text if whole and whole[0].is_name else ""
        span = span_of(node) if target is targets[-1] else span_of(target)
        if len(targets) > 1:
            span = span._replace(start=target.start_byte)
        yield Declared(Parameter(name, span, kind, optional), target, shape)


def _with_kind(declared: Declared, kind: ParameterKind) -> Declared:
    return declared._replace(parameter=declared.parameter._replace(kind=kind))
