"""Python classes that serve only where a library is missing. It belongs in a thread."""

import re
from itertools import pairwise

from ...analysis.inference import Inference
from ...core.gaps import Gap, gaps_at
from ...core.source import Span
from ...core.symbols import Target
from ...syntax.extract import node_path

_ON_A_FAILED_IMPORT = re.compile(rb"except\b[^:]*\b(?:Import|ModuleNotFound)Error\b")


def stands_in_for_library(inference: Inference, member: Target) -> tuple[Gap, ...]:
    """The uses of its public members go to the library's where that is installed."""
    owner = inference.hierarchy.owner(member) if member.source.path.endswith(".py") else None
    if not owner or member.symbol.name.startswith("_"):
        return ()
    (source, symbol), attempt = owner, _failed_attempt(owner)
    imports = inference.catalog.facts(source).imports
    rivals = (
        one
        for one in imports
        if (attempt and attempt.covers(one.span)) or (not symbol.parents and symbol.name in dict(one.names).values())
    )
    outside = (one for one in rivals if not inference.namespaces.module(source, one.module, one.span).paths)
    return gaps_at("stands_in", (source.place(one.span.start) for one in outside), symbol.name)


def _failed_attempt(owner: Target) -> Span | None:
    """The code whose failed import leads to the class's definition."""
    around = node_path(owner.source, owner.symbol.span.start)
    for (kind, handler), (_, whole) in pairwise(around):
        if kind == "except_clause" and _ON_A_FAILED_IMPORT.match(owner.source.data, handler.start):
            return Span(whole.start, handler.start)
    return None
