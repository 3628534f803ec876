"""Who uses a symbol, and what it calls."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from ..core.found import Evidence, Found, merged, unique
from ..core.source import Location, Source, Span
from ..core.symbols import Call, Facts, Symbol, Target
from ..core.words import count
from ..lsp import queries
from ..syntax import extract
from ..syntax.names import occurrences
from ..workspace.context import Context, concurrently, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_built, is_test, is_vendored
from .catalog import with_facts

Role = Literal["call", "import", "definition", "use"]
_CALLED = re.compile(rb"(?:(?:::)?<[^()\n]{0,200}>|!|\?\.)?\(")
_COMMENT_OPENERS = (b"/*", b"//", b"#")
_Key = tuple[str, int]


class Reference(NamedTuple):
    location: Location
    evidence: Evidence  # semantic where a server confirmed it
    role: Role
    enclosing: Symbol | None

    @property
    def confirmed(self) -> bool:
        return self.evidence == "semantic"


async def references(
    ctx: Context, target: Target, weakest: Evidence = "structural", built: bool = True
) -> Found[Reference]:
    """Uses that a server confirms, then uses of the same name in code that it could tie to no symbol.

    With `weakest="semantic"` there is no answer without a server.
    Without `built`, build output has no unconfirmed uses.
    """
    reported, named = await concurrently(lambda search: search(ctx, target), (_reported, _same_name))
    if not reported.available and weakest == "semantic":
        return reported.with_items(())
    confirmed = {_key(reference.location): reference for reference in reported.items}
    open_uses = [reference for reference in named.items if _key(reference.location) not in confirmed]
    open_uses = [use for use in open_uses if built or not is_built(ctx.project_path(use.location.path))]
    checked: Found[Reference] = Found(open_uses)
    if reported.available and open_uses:
        checked = await _check(ctx, target, open_uses, confirmed)
    found = merged([reported.with_items(confirmed.values()), named.with_items(()), checked])
    gaps = []
    if unconfirmed := sum(not reference.confirmed for reference in found.items):
        why = "the server could not resolve" if reported.available else "no server checked"
        gaps.append(f"{count(unconfirmed, 'use')} of the name {why}; they may or may not be this symbol")
    paths = {path: ctx.project_path(path) for path in {reference.location.path for reference in found.items}}
    order = {path: (is_vendored(shown), is_test(shown), shown) for path, shown in paths.items()}
    ranked = sorted(found.items, key=lambda r: (not r.confirmed, order[r.location.path], r.location.span))
    return found.with_items(ranked, *gaps)


async def callers(ctx: Context, target: Target, weakest: Evidence = "structural") -> Found[Reference]:
    """References that can lead to a call: passing a function on counts, importing it does not."""
    found = await references(ctx, target, weakest)
    return found.with_items(reference for reference in found.items if reference.role in ("call", "use"))


async def callees(ctx: Context, target: Target, deep: bool = False) -> Found[Call]:
    """The calls in a symbol's body, by their shape. `deep` includes nested functions."""
    parsed = await with_facts(ctx, Found([target.source]))
    return parsed.with_items(await in_thread(extract.calls, target.source, target.symbol.span, deep))


def _key(location: Location) -> _Key:
    return location.source.path, location.span.start


def _describe(source: Source, facts: Facts, spans: Sequence[Span], evidence: Evidence) -> Iterator[Reference]:
    defined = {symbol.name_span.start for symbol in facts.symbols}
    for span in spans:
        role: Role = "call" if _CALLED.match(source.data, span.end) else "use"
        nearest = bisect_right(facts.imports, span.start, key=lambda imported: imported.span.start) - 1
        if nearest >= 0 and facts.imports[nearest].span.covers(span):
            role = "import"
        elif span.start in defined:
            role = "definition"
        yield Reference(Location(source, span), evidence, role, facts.enclosing(span.start))


def _is_target(source: Source, facts: Facts, offset: int, target: Target) -> bool:
    """The target's own name, also in an overload, a prototype or a stub file."""
    if (source.path, offset) == _key(target.location):
        return True
    same_module = os.path.basename(source.path).split(".")[0] == os.path.basename(target.source.path).split(".")[0]
    return any(
        symbol.name_span.start == offset
        and symbol.qualified == target.symbol.qualified
        and (symbol.secondary or target.symbol.secondary)
        and same_module
        for symbol in facts.symbols
    )


def _in_comment(source: Source, facts: Facts, offset: int) -> bool:
    return not facts.in_code(offset) and source.data.startswith(
        _COMMENT_OPENERS, facts.prose[bisect_right(facts.prose, offset) - 1]
    )


async def _reported(ctx: Context, target: Target) -> Found[Reference]:
    """The server's references. Some servers list links in comments; a string that it resolves is a use."""
    found = await queries.references(ctx, target.location)
    spans: dict[Source, list[Span]] = {}
    for location in unique(found.items):
        spans.setdefault(location.source, []).append(location.span)
    parsed = await with_facts(ctx, found.with_items(spans))

    def describe() -> list[Reference]:
        return [
            reference
            for source, facts in parsed.items
            for reference in _describe(source, facts, spans[source], "semantic")
            if not _in_comment(source, facts, start := reference.location.span.start)
            and not (reference.role == "definition" and _is_target(source, facts, start, target))
        ]

    return parsed.with_items(await in_thread(describe))


async def _same_name(ctx: Context, target: Target) -> Found[Reference]:
    """Every use in code of the target's name, and of any name that it is imported under."""
    name, language = target.symbol.name, language_of(target.source.path)
    is_unlisted = target.symbol.span == target.symbol.name_span and not target.symbol.signature
    # An object made in a function can leave it, and its members with it.
    is_private = target.symbol.local and target.symbol.kind not in ("method", "field")
    if is_private or is_unlisted or not language:
        sources = Found([target.source])
    else:
        snapshot = await ctx.snapshot()
        sources = await in_thread(snapshot.containing, name.encode(), None, language.family)
        sources = sources.with_items(unique((*sources.items, target.source)))
    words = await in_thread(lambda: {s: spans for s in sources.items if (spans := occurrences(s, name))})
    parsed = await with_facts(ctx, sources.with_items(words))

    def describe() -> Iterator[Reference]:
        for source, facts in parsed.items:
            spans = list(words[source])
            for imported in facts.imports:
                for alias in (here for there, here in imported.names if there == name != here):
                    spans += [span for span in occurrences(source, alias) if not imported.span.covers(span)]
            in_code = [span for span in unique(spans) if facts.in_code(span.start)]
            yield from _describe(source, facts, in_code, "structural")

    own = _key(target.location)
    uses = await in_thread(lambda: [r for r in describe() if r.role != "definition" and _key(r.location) != own])
    return parsed.with_items(uses)


async def _check(ctx: Context, target: Target, uses: list[Reference], confirmed: dict[_Key, Any]) -> Found[Reference]:
    """Asks where each use leads, and drops those that lead to another symbol."""
    answers = await queries.definitions_of(ctx, [use.location for use in uses])
    if not answers.available:
        return Found(uses, answers.gaps)
    ends = unique(end for answer in answers.items for end in answer or () if end.text == target.symbol.name)
    facts = dict((await with_facts(ctx, Found(unique(end.source for end in ends)))).items)
    at_target = {_key(end) for end in ends if _is_target(end.source, facts[end.source], end.span.start, target)}
    # An answer that stops at an import or another use has not reached any symbol.
    halfway = confirmed.keys() | {_key(use.location) for use in uses if use.role == "import"}
    kept = []
    for use, answer in zip(uses, answers.items, strict=True):
        reached = {_key(end) for end in answer or ()}
        if reached & at_target:
            kept.append(use._replace(evidence="semantic"))
        elif not reached or reached & halfway:
            kept.append(use)
    return answers.with_items(kept)
