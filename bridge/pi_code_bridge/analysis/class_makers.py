"""The Python code that is given a class as it is made. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ..core.source import Span
from ..core.symbols import TYPE_KINDS, Target
from ..syntax.surroundings import dotted_names
from .inference import Inference
from .namespaces import targets_among


def metaclasses(inference: Inference, lineage: Sequence[Target]) -> Iterator[Target]:
    for source, symbol in lineage:
        for offset, names in dotted_names(source, Span(symbol.span.start, (symbol.body or symbol.span).start)):
            for one in inference.namespaces.dotted(source, names, offset):
                if isinstance(one, Target) and one.symbol.kind in TYPE_KINDS and inference.hierarchy.is_metaclass(one):
                    yield from inference.hierarchy.lineage(one)


def class_makers(inference: Inference, made: Target) -> Iterator[Target]:
    """Its metaclass's constructors, its bases' `__init_subclass__`, and its decorators."""
    hierarchy, (source, symbol) = inference.hierarchy, made
    lineage = hierarchy.lineage(made)
    yield from (one for metaclass in metaclasses(inference, lineage) for one in hierarchy.constructors(metaclass))
    yield from (one for base in lineage[1:] for one in hierarchy.own_members(base, "__init_subclass__"))
    for decorator in symbol.decorators:
        yield from targets_among(inference.namespaces.dotted(source, decorator.name.split("."), decorator.span.start))
