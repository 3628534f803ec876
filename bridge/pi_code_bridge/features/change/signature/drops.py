"""Rust drops a function's parameters last to first, which a destructor can show. It belongs in a thread."""

import re
from collections.abc import Iterator
from itertools import combinations

from ....analysis.inference import Inference
from ....core.symbols import TYPE_KINDS
from ....syntax.conventions import conventions_of
from .parameters import Reshaped

_OWNED = re.compile(r"&[^,>)]*|\b([A-Z]\w*)")  # the first branch passes over a reference


def dropped_in_another_order(inference: Inference, shape: Reshaped) -> Iterator[tuple[str, str]]:
    """The pairs of parameters with destructors that change places."""
    if shape.header.dialect.moves:
        kept = [(origin, slot) for slot, origin, _ in shape.entries if origin is not None]
        for (was, first), (other_was, second) in combinations(kept, 2):
            if was > other_was and all(_has_destructor(inference, shape, one.type) for one in (first, second)):
                yield first.name, second.name


def _has_destructor(inference: Inference, shape: Reshaped, written: str) -> bool:
    """The type itself, or one that it owns."""
    rules, names = conventions_of(shape.header.source.path), _owned_in(written)
    for name in names:
        definitions = inference.namespaces.definitions(name, "rust")
        drops = (one for one in inference.namespaces.definitions("drop", "rust") if name in one.symbol.parents)
        if rules.is_released_late(name) or any(drops):
            return True
        for source, symbol in (one for one in definitions if one.symbol.kind in TYPE_KINDS):
            names += (one for one in _owned_in(source.text(symbol.span)) if one not in names)
    return False


def _owned_in(text: str) -> list[str]:
    return list(filter(None, _OWNED.findall(text)))
