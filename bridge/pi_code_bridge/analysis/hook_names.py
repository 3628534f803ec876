"""Follows a string through parameters to a lookup, as in `bus.fire("stop")`. It belongs in a thread."""

from collections.abc import Iterator

from ..core.source import Location, Span
from ..core.symbols import CALLABLE_KINDS, Target
from ..core.usage import Call
from ..syntax.subscripts import is_computed_name
from ..workspace.languages import family_of
from .arguments import assign
from .inference import Inference
from .namespaces import targets_among

_MAX_CALLS = 3
_MAX_NAMESAKES = 6


def reaches_a_lookup(inference: Inference, value: Location, depth: int = 0) -> bool:
    if family_of(value.path) not in ("python", "javascript") or depth == _MAX_CALLS:
        return False
    reads = list(_reads_in_callees(inference, value))
    return any(is_computed_name(*at) for at in reads) or any(reaches_a_lookup(inference, at, depth + 1) for at in reads)


def _reads_in_callees(inference: Inference, value: Location) -> Iterator[Location]:
    source, span = value
    if not source.data[max(0, span.start - 80) : span.start].rstrip().endswith((b"(", b",", b"=")):
        return
    for call in inference.catalog.usage(source, (span,)).calls:
        argument = next((one for one in call.arguments if one.value == span), None)
        for callee in _callees(inference, value, call) if argument else ():
            signature = inference.signature(callee)
            taker = dict(assign(call, signature).given)[argument] if signature and argument else None
            if taker and taker.name and taker.kind not in ("rest", "keywords"):
                body, facts = Span(taker.span.end, callee.symbol.span.end), inference.catalog.facts(callee.source)
                words = filter(body.covers, inference.catalog.occurrences(callee.source, taker.name))
                yield from (Location(callee.source, one) for one in words if facts.in_code(one.start))


def _callees(inference: Inference, near: Location, call: Call) -> list[Target]:
    """On an unknown object, each method of that name."""
    values = inference.values(near.source, (*call.receiver, call.name), call.name_span.start)
    found = targets_among(values)
    if None in values and call.receiver:
        namesakes = inference.namespaces.definitions(call.name, family_of(near.path))
        found += namesakes if len(namesakes) <= _MAX_NAMESAKES else ()
    return [one for one in found if one.symbol.kind in CALLABLE_KINDS]
