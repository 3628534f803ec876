"""Reads a function's parameters, and the names that a parameter or an assignment binds."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..core.usage import Parameter, ParameterKind
from .expressions import Expressions, Nodes, Step, items_of, span_of

_MARKED_KINDS: tuple[ParameterKind, ...] = ("receiver", "rest", "keywords", "keyword")


class Declared(NamedTuple):
    parameter: Parameter
    target: Node | None
    shape: Nodes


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
    nodes = items_of(function["parameters"][0]) if "parameters" in function else function.get("sole", ())
    unmarked: ParameterKind = "either" if "either" in function else "positional"
    found: list[Declared] = []
    for node in nodes:
        shape = expressions.shape(node, "parameter")
        if "after.positional" in shape:
            found = [_with_kind(each, "positional") if each.parameter.kind == "either" else each for each in found]
        elif "before.keywords" in shape:
            unmarked = "keyword"
        elif "ignore" not in shape:
            kind = next((kind for kind in _MARKED_KINDS if kind in shape), unmarked)
            if takes_receiver and not found and kind == "either":
                kind = "receiver"
            if kind == "rest" and unmarked == "either":
                unmarked = "keyword"
            found += _declared(expressions, node, shape, kind)
    return found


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
