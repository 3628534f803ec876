"""What code puts into a member or a collection, which binds no name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.source import Source, Span
from ..core.usage import INDEX, Chain
from .calls import calls_in
from .conventions import conventions_of
from .embedded import code_language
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
