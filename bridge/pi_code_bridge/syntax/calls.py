"""Reads calls, with their receivers and arguments."""

import re
from collections.abc import Container

from tree_sitter import Node

from ..core.source import Location, Span
from ..core.usage import UNKNOWN, Argument, Call, Chain
from .expressions import Nodes, span_of
from .scan import Scan
from .unwrapping import plain_text

_MAX_CALLEE = 120


def calls_in(scan: Scan, implied: bool, named: Container[Span] | None = None) -> list[Call]:
    """In source order; with `named`, only those of these names. Of the patterns that match one name, the first wins.

    An `implied` call is one that is not written as a call, such as that of a bare decorator.
    """
    found = scan.found["name"] + scan.found["implied"] if implied else scan.found["name"]
    ignored = {span_of(captures["name"][0]) for captures in scan.found["ignore"]}
    by_name = {span_of(captures["name"][0]): captures for captures in reversed(found)}
    wanted = (name for name in sorted(by_name) if name not in ignored and (named is None or name in named))
    return [_call(scan, name, by_name[name]) for name in wanted]


def _call(scan: Scan, name: Span, captures: Nodes) -> Call:
    start = captures["call"][0].start_byte if "call" in captures else name.start
    written = Location(scan.source, Span(max(start, min(name.start, name.end - _MAX_CALLEE)), name.end))
    text = written.text
    if not text.isidentifier() and re.search(r"\s", text):
        text = re.sub(r" (?=\??\.)", "", " ".join(plain_text(written).split()))
    callee = ("…" if name.end - start > _MAX_CALLEE else "") + text
    if "receiver" in captures:
        receiver = scan.chain(captures["receiver"][0])
    else:
        receiver = _receiver(scan, captures["call"][0], name) if start < name.start else ()
    listed = captures.get("arguments", captures.get("sole"))
    nodes = scan.expressions.items(captures["arguments"][0]) if "arguments" in captures else captures.get("sole", ())
    shapes = {node: scan.expressions.shape(node, "argument") for node in (*nodes, *captures.get("trailing", ()))}
    arguments = tuple(_argument(scan, node, shape) for node, shape in shapes.items() if "ignore" not in shape)
    if "expands" in captures:
        arguments = tuple(argument._replace(may_expand=True) for argument in arguments)
    whole = span_of(listed[0]) if listed else None
    if "opens" in captures:
        whole = Span(captures["opens"][0].start_byte, captures["closes"][0].end_byte)
    return Call(scan.source.text(name), callee, name, receiver, arguments, whole)


def _receiver(scan: Scan, callee: Node, name: Span) -> Chain:
    steps = scan.expressions.steps(callee)
    index = next((index for index, step in enumerate(steps) if step.span == name and step.is_name), None)
    return (UNKNOWN,) if index is None else scan.resolved(steps[:index])


def _argument(scan: Scan, node: Node, shape: Nodes) -> Argument:
    span = span_of(node)
    value = span_of(shape["value"][0]) if "value" in shape else span
    if "keywords" in shape:
        return Argument(span, value, spread="keywords")
    if "rest" in shape:
        return Argument(span, value if "value" in shape else _past_mark(node), spread="positional")
    keyword = scan.expressions.name(shape["keyword"][0]).text if "keyword" in shape else ""
    return Argument(span, value, keyword, chain=scan.chain(shape["value"][0] if "value" in shape else node))


def _past_mark(node: Node) -> Span:
    """A grammar can bind a spread's mark to only the start of its operand."""
    mark = node
    while mark.child_count:
        mark = mark.children[0]
    return Span(mark.next_sibling.start_byte, node.end_byte) if mark != node and mark.next_sibling else span_of(node)


def direct_calls(scan: Scan, calls: list[Call], within: Span | None) -> list[Call]:
    """Without those in the functions and types that are nested in the definition that `within` spans."""
    bounds = within or scan.file.span
    nested = [scope for scope in scan.scopes if scope.kind in ("function", "type") and bounds.covers(scope.span)]
    if within:  # the definition's own body is the outermost one that reaches its end
        end = within.start + len(scan.source.data[within.start : within.end].rstrip(b" \t\r\n;,)"))
        own = next((scope for scope in nested if scope.span.end >= end), None)
        nested = [scope for scope in nested if scope is not own]
    hidden = set(nested)
    return [call for call in calls if hidden.isdisjoint(scan.scope_at(call.name_span).outwards())]
