"""Searches by syntax: named things of one kind, and structural patterns."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from ...analysis.catalog import Catalog, with_facts
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS, Facts
from ...syntax import extract
from ...syntax.names import occurrences
from ...syntax.patterns import find_matches
from ...workspace.context import Context, in_thread
from .grep import SECONDS, TOO_LONG
from .regex import LinePattern
from .scopes import Scopes, file_order, sources_in

NameKind = Literal["definition", "import", "export", "call", "type", "interface", "class", "method", "enum", "test"]
Named = tuple[Span, tuple[str, ...]]  # a thing, with its plain name and then the others that it goes by

_FEW_MENTIONS = 100
_SYMBOL_KINDS = {
    "type": TYPE_KINDS,
    "interface": {"interface", "trait"},
    "class": {"class", "struct", "contract", "object"},
    "method": {"method", "constructor"},
    "enum": {"enum"},
}


async def find_named(ctx: Context, query: str, kind: NameKind, scopes: Scopes) -> tuple[Found[Location], int]:
    """Things whose name is the query, and how many they are; then those whose name holds it, in any case.

    A call is found by its exact name alone.
    """
    sources = await sources_in(ctx, scopes, code=True)
    needle = re.split(r"\.|::|->", query)[-1] if kind not in ("import", "test") else query
    if kind not in ("import", "test", "call"):
        query = query.replace("::", ".")
    word = LinePattern(needle or query, literal=True, ignore_case=True)
    mentioning = (s for s in sources.items if (occurrences(s, needle) if kind == "call" else word.matches(s.data)))
    ordered = await in_thread(lambda: sorted(mentioning, key=lambda s: file_order(ctx.workspace.root, s.path)))
    compared = 2 if "." in query else 1  # a dotted query may be part of the qualified name too
    catalog, deadline = ctx.workspace.service(Catalog), time.monotonic() + SECONDS
    # Calls are not among a file's facts, so those are needed only for a file that has none.
    gaps = [] if kind == "call" else list((await with_facts(ctx, Found(ordered))).gaps)

    def collect() -> tuple[Found[Location], int]:
        exact: list[Location] = []
        near: list[Location] = []
        for source in ordered:
            if time.monotonic() > deadline:
                return sources.with_items(exact + near, *gaps, TOO_LONG), len(exact)
            named = _calls(source, needle) if kind == "call" else _named(catalog.facts(source), kind)
            before = len(exact)
            for span, names in named:
                if any(name == query or name.endswith(("." + query, "::" + query, "/" + query)) for name in names):
                    exact.append(Location(source, span))
                elif kind != "call" and any(query.lower() in name.lower() for name in names[:compared]):
                    near.append(Location(source, span))
            if kind == "call" and len(exact) == before and (problem := catalog.facts(source).problem):
                gaps.append(Gap("not_parsed", (source.path,), detail=problem))
        if not (exact or near) and (broken := tuple(s.path for s in ordered if catalog.facts(s).broken)):
            gaps.append(Gap("search_syntax_errors", broken))
        return sources.with_items(exact + near, *gaps), len(exact)

    return await in_thread(collect)


@lru_cache(maxsize=4096)
def _calls(source: Source, name: str) -> list[Named]:
    """The calls around each mention of the name. Asking for these alone costs a fraction of listing all."""
    mentions = occurrences(source, name)
    places: Sequence[Span | None] = mentions if len(mentions) <= _FEW_MENTIONS else [None]
    calls = (call for within in places for call in extract.calls(source, within) if name in call.callee)
    return [(call.name_span, (call.name, call.callee)) for call in calls]


def _named(facts: Facts, kind: NameKind) -> Iterator[Named]:
    if kind == "import":
        for imported in facts.imports:
            names = (imported.module, *(name for pair in imported.names for name in pair))
            yield imported.span, (" ".join(names), *names)
    elif kind in ("export", "test"):
        yield from ((span, (name,)) for name, span in (facts.exports if kind == "export" else facts.tests))
    else:
        symbols = (s for s in facts.symbols if kind == "definition" or s.kind in _SYMBOL_KINDS[kind])
        yield from ((symbol.name_span, (symbol.name, symbol.qualified)) for symbol in symbols)


async def find_pattern(ctx: Context, pattern: str, scopes: Scopes) -> Found[Location]:
    sources = await sources_in(ctx, scopes, code=True)
    found = await in_thread(find_matches, pattern, sources.items)
    places = sorted((match.location for match in found.items), key=lambda at: file_order(ctx.workspace.root, at.path))
    return sources.with_items(places, *found.gaps)
