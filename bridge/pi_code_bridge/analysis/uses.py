"""Where a symbol's name is used, and whether each use is of that symbol."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..core.found import Evidence, Found, merged, unique
from ..core.gaps import Gap
from ..core.source import Location, Source, Span
from ..core.symbols import Symbol, Target
from ..lsp import queries
from ..workspace.context import Context, concurrently, in_thread
from ..workspace.languages import family_of, language_of
from ..workspace.paths import is_built, is_installed, is_stub
from .catalog import Catalog, facts_of, with_facts
from .hierarchy import hierarchy_of
from .occurrences import Occurrence, Role, described, occurrences_in, occurrences_of

_Key = tuple[str, int]


class Reference(NamedTuple):
    location: Location
    evidence: Evidence  # semantic where a server confirmed it
    role: Role
    enclosing: Symbol | None

    @property
    def confirmed(self) -> bool:
        return self.evidence == "semantic"


async def named_uses(
    ctx: Context, target: Target, weakest: Evidence = "structural", built: bool = True, dispatch: bool = False
) -> Found[Reference]:
    """Uses that a server confirms, then uses of the same name in code that it could tie to no symbol.

    With `weakest="semantic"` there is no answer without a server. Without `built`, build output has no unconfirmed
    uses. With `dispatch`, uses that lead to a method which the target overrides are counted in a gap.
    """
    reported, named = await concurrently(lambda search: search(ctx, target), (_reported, _same_name))
    if not reported.available and weakest == "semantic":
        return reported.with_items(())
    confirmed = {_key(reference.location): reference for reference in reported.items}
    open_uses = [reference for reference in named.items if _key(reference.location) not in confirmed]
    open_uses = [use for use in open_uses if built or not is_built(ctx.project_path(use.location.path))]
    checked: Found[Reference] = Found(open_uses)
    if reported.available and open_uses:
        checked = await _check(ctx, target, open_uses, confirmed.keys(), dispatch)
    return merged([reported.with_items(confirmed.values()), named.with_items(()), checked])


def _key(location: Location) -> _Key:
    return location.source.path, location.span.start


def _reference(use: Occurrence, evidence: Evidence) -> Reference:
    return Reference(use.location, evidence, use.role, use.enclosing)


def _namesake(catalog: Catalog, place: Location, target: Target) -> Symbol | None:
    """The symbol that is defined at the place, if it has the target's qualified name."""
    symbols = catalog.facts(place.source).symbols
    at_place = (symbol for symbol in symbols if symbol.name_span.start == place.span.start)
    return next((symbol for symbol in at_place if symbol.qualified == target.symbol.qualified), None)


def _module(path: str) -> tuple[str, str]:
    """The same for a file and its stub or header. Only where there are no imports may that be in another folder."""
    (folder, name), language = os.path.split(path), language_of(path)
    stem = name.rpartition(".")[0].removesuffix(".d")
    return "" if language and language.implicit else folder, stem


def _is_target(catalog: Catalog, place: Location, target: Target) -> bool:
    """The target's own name, also in an overload, a prototype or a stub file."""
    if _key(place) == _key(target.location):
        return True
    symbol = _namesake(catalog, place, target) if _module(place.path) == _module(target.source.path) else None
    return symbol is not None and (symbol.secondary or target.symbol.secondary)


def _may_be_copy(ctx: Context, place: Location, target: Target) -> bool:
    """One package of a workspace may see another through its build output or stubs, not through its source."""
    path = ctx.project_path(place.path)
    made_here = not os.path.isabs(path) and not is_installed(path) and (is_built(path) or is_stub(path))
    return made_here and _namesake(ctx.workspace.service(Catalog), place, target) is not None


async def _reported(ctx: Context, target: Target) -> Found[Reference]:
    """The server's references. Some servers list links in comments; a string that it resolves is a use."""
    found = await queries.references(ctx, target.location)
    spans: dict[Source, list[Span]] = {}
    for location in unique(found.items):
        spans.setdefault(location.source, []).append(location.span)
    parsed, catalog = await with_facts(ctx, found.with_items(spans)), ctx.workspace.service(Catalog)

    def describe() -> list[Reference]:
        return [
            _reference(use, "semantic")
            for source, facts in parsed.items
            for use in described(source, facts, spans[source])
            if not use.in_comment and _key(use.location) != _key(target.location)
            if not (use.defines and _is_target(catalog, use.location, target))
        ]

    return parsed.with_items(await in_thread(describe))


async def _same_name(ctx: Context, target: Target) -> Found[Reference]:
    """Every use in code of the target's name, and of any name that it is imported under."""
    name, language = target.symbol.name, language_of(target.source.path)
    is_unlisted = target.symbol.span == target.symbol.name_span and not target.symbol.signature
    # An object made in a function can leave it, and its members with it.
    is_private = target.symbol.local and target.symbol.kind not in ("method", "field")
    if is_private or is_unlisted or not language:
        words = Found(occurrences_in(target.source, await facts_of(ctx, target.source), name))
    else:
        words = await occurrences_of(ctx, name, target.source.path)

    def with_aliases() -> Iterator[Occurrence]:
        for word in (word for word in words.items if family_of(word.location.path) == family_of(target.source.path)):
            yield word
            for there, here in statement.names if (statement := word.statement) else ():
                if there == name != here:
                    yield from (
                        use for use in occurrences_in(word.location.source, word.facts, here) if not use.in_import
                    )

    uses = await in_thread(lambda: [_reference(use, "structural") for use in with_aliases() if use.in_code])
    return words.with_items(use for use in unique(uses) if use.role != "definition" and use.location != target.location)


async def _check(
    ctx: Context, target: Target, uses: list[Reference], confirmed: Collection[_Key], dispatch: bool
) -> Found[Reference]:
    """Asks where each use leads, and drops those that lead to another symbol."""
    answers = await queries.definitions_of(ctx, [use.location for use in uses])
    if not answers.available:
        return Found(uses, answers.gaps)
    # An answer that stops at an import or another use has not reached any symbol.
    halfway = {*confirmed, *(_key(use.location) for use in uses if use.role == "import")}
    catalog = ctx.workspace.service(Catalog)

    def sort_out() -> Iterator[Reference]:
        ends = {_key(end): end for answer in answers.items for end in answer or () if end.text == target.symbol.name}
        at_target = {key for key, end in ends.items() if _is_target(catalog, end, target)}
        at_copy = {key for key, end in ends.items() if _may_be_copy(ctx, end, target)}
        for use, answer in zip(uses, answers.items, strict=True):
            reached = {_key(end) for end in answer or ()}
            if reached & at_target:
                yield use._replace(evidence="semantic")
            elif (
                not reached
                or reached & halfway
                or (reached & at_copy and not is_built(ctx.project_path(use.location.path)))
            ):
                yield use

    kept = await in_thread(lambda: list(sort_out()))
    if not dispatch or len(kept) == len(uses):
        return answers.with_items(kept)
    bases = (await in_thread((await hierarchy_of(ctx)).family, target)).bases
    leads = Counter(_key(end) for answer in answers.items for end in answer or ())
    gaps = [
        Gap("overrides", (f"{base.source.path}:{base.location.line}",), base.symbol.qualified, number=number)
        for base in bases
        if (number := leads[_key(base.location)])
    ]
    return answers.with_items(kept, *gaps)
