"""Java's lambdas, which implement an interface's only method without naming either. It belongs in a thread."""

import re
from collections.abc import Iterator

from ....analysis.inference import Inference
from ....core.source import Location, Span
from ....core.symbols import Target
from ....syntax.headers import Header
from .family import declared_at

_LAMBDA = re.compile(rb"\((?P<listed>[^()]*)\)\s*->|\b(?P<sole>\w+)\s*->|::")


def lambdas_for(inference: Inference, at: Location, header: Header) -> Iterator[str]:
    """The places of those with as many parameters, and of method references where a file names the interface."""
    hierarchy, symbol = inference.hierarchy, declared_at(inference, header)
    owner = hierarchy.owner(Target(at.source, symbol)) if symbol and at.path.endswith(".java") else None
    if not owner or owner.symbol.kind != "interface" or header.body:
        return
    if sum(one.symbol.kind == "method" and not one.symbol.body for one in hierarchy.members(owner)) > 1:
        return
    for source in inference.namespaces.snapshot.sources(family="java", code=True).items:
        for found in _LAMBDA.finditer(source.data):
            if found[0] == b"::":
                fits = source.holds(owner.symbol.name.encode())
            else:
                names = found["sole"] or found["listed"].strip()
                fits = len(names.split(b",") if names else ()) == len(header.slots)
            if fits and inference.catalog.facts(source).in_code(found.start()):
                yield Location(source, Span(*found.span())).place
