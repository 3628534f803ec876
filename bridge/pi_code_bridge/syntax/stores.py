"""What code puts into a member or a collection, which binds no name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.source import Source, Span
from ..core.usage import INDEX, Chain
from .calls import calls_in
from .conventions import conventions_of
from .embedded import code_language
from .expressions import span_of
from .nodes import node_at
from .parsing import Unparsed
from .scan import Scan


class Store(NamedTuple):
    target: Chain  # `items.append(x)` and `items[0] = x` both have ("items", INDEX)
    value: Chain
    offset: int


def stores_at(source: Source, names: Sequence[Span]) -> list[Store]:
    """Those whose target has one of the names. Empty where that cannot be told."""
    language = code_language(source)
    try:
        return list(_stores(Scan(source, language, names))) if language and names else []
    except Unparsed:
        return []


def _stores(scan: Scan) -> Iterator[Store]:
    for captures in scan.found["target"]:
        node = captures["target"][0]
        if "value" in captures and "element" not in captures and len(target := scan.chain(node)) > 1:
            yield from (Store(target, value, node.start_byte) for value in scan.choices(captures["value"][0]))
    adders = conventions_of(scan.source.path).adders
    for call in calls_in(scan, implied=False):
        if call.name in adders and call.receiver and call.arguments:
            yield Store((*call.receiver, INDEX), call.arguments[-1].chain, call.name_span.start)


def items_written_at(source: Source, offset: int) -> list[tuple[Chain, int]]:
    """Of the collection that is written out there, or given to the name there: one of each kind, with its offset."""
    language, place = code_language(source), Span(offset, offset + 1)
    if not language or language.patterns:
        return []
    try:
        scan = Scan(source, language, [place])
    except Unparsed:
        return []
    giving = (one for one in scan.found["target"] if "value" in one and span_of(one["target"][0]).covers(place))
    written = next((one["value"][0] for one in giving), None) or node_at(source, place)
    collections = (scan.expressions.shape(one, "collection") for one in scan.expressions.choices(written))
    return list({scan.chain(one): one.start_byte for shape in collections for one in shape.get("part", ())}.items())
