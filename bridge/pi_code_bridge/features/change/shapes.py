"""What a change of a member bears on where types fit each other by their shape, as TypeScript's and Go's do."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...analysis.occurrences import occurrences_at
from ...analysis.references import Other, Reference, References, references
from ...core.edits import TextEdit
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...lsp import queries
from ...lsp.diagnostics import diagnostics
from ...syntax.conventions import conventions_of
from ...syntax.headers import is_of_unnamed_interface
from ...syntax.modules import edited
from ...syntax.shorthand import shorthand_at
from ...syntax.surroundings import is_member
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.languages import language_of
from .sites import Sites

Key = tuple[str, Span]
_MAX_ASKED = 5  # at once


async def settled_by_shape(ctx: Context, member: Target, found: References) -> References:
    if not _fits_by_shape(member, found):
        return await _with_unnamed_interfaces(member, found)
    rivals = await _uses_of_rivals(ctx, member, found)
    while partner := _sharing_a_call(found, rivals):
        found = _joined(found, partner, await references(ctx, partner, whole_family=True))
    return await _with_doubts_tried(ctx, member, found)


def _fits_by_shape(member: Target, found: References) -> bool:
    """Go's types do too, but its server knows each that satisfies an interface."""
    language = language_of(member.source.path)
    is_computed = language is not None and language.subscripts_members and _is_checked(member.source)
    return is_computed and bool(found.servers and member.symbol.parents)


async def _uses_of_rivals(ctx: Context, member: Target, found: References) -> dict[Target, set[Location]]:
    """Of other types' methods of its name."""
    if member.symbol.kind != "method" or not any(row.role == "call" for row in found.items):
        return {}
    words = await occurrences_at(ctx, (at for at, other in found.left if other.reason == "symbol"))
    rivals = [Target(one.location.source, one.defines) for one in words if one.defines and one.defines.kind == "method"]
    answers = await concurrently(lambda rival: queries.references(ctx, rival.location), rivals)
    return {rival: set(uses.items) for rival, uses in zip(rivals, answers, strict=True)}


def _sharing_a_call(found: References, rivals: Mapping[Target, set[Location]]) -> Target | None:
    """For a call on a union, a server names only one of the methods that it can run."""
    calls = {row.location for row in found.items if row.confirmed and row.role == "call"}
    return next((one for one, uses in rivals.items() if one not in found.family and uses & calls), None)


def _joined(found: References, partner: Target, its: References) -> References:
    own = Reference(partner.location, "semantic", "definition", partner.symbol, "definition")
    every = sorted((*found.items, *its.items, own), key=lambda row: row.confirmed)
    rows = {row.location: row for row in every}
    return replace(
        found,
        items=list(rows.values()),
        gaps=unique((*found.gaps, *its.gaps)),
        left=[pair for pair in found.left if pair[0] not in rows],
        callers=unique((*found.callers, *its.callers)),
        family=unique((*found.family, partner, *its.family)),
        server_gaps=unique((*found.server_gaps, *its.server_gaps)),
        look_alikes=unique((*found.look_alikes, partner)),
    )


async def _with_doubts_tried(ctx: Context, member: Target, found: References) -> References:
    """A member of a mapped type has no definition to go to. So the symbol gets another name in memory.

    A use that then fails is one of its own. One that still passes, and would not with a wrong name, is another's.
    """
    name = member.symbol.name
    spelled = [row for row in found.items if row.location.text == name]
    doubts = [
        at for at in (row.location for row in spelled if not row.confirmed) if _is_checked(at.source) and is_member(*at)
    ]
    declared = [member.location, *(row.location for row in spelled if row.certainty == "definition")]
    if not doubts or await in_thread(lambda: any(map(shorthand_at, declared))):
        return found
    sure = await in_thread(
        lambda: [row.location for row in spelled if row.confirmed and not shorthand_at(row.location)]
    )
    renamed = dict.fromkeys((*declared, *sure), b"$")
    failing = await _failing(ctx, doubts, renamed)
    passing = [at for at in doubts if at not in failing] if failing is not None else []
    others = await _failing(ctx, passing, renamed | dict.fromkeys(passing, b"_")) or ()
    as_it_is = await _failing(ctx, failing or (), {})
    own = failing - as_it_is if failing and as_it_is is not None else ()
    rows = [
        row._replace(certainty="confirmed", evidence="semantic") if row.location in own else row
        for row in found.items
        if row.location not in others
    ]
    return replace(found, items=rows, left=[*found.left, *((at, Other("symbol")) for at in doubts if at in others)])


def _is_checked(source: Source) -> bool:
    language = language_of(source.path)
    return bool(language and language.structural and not language.host)


async def _failing(ctx: Context, uses: Collection[Location], letters: Mapping[Location, bytes]) -> set[Location] | None:
    errors = await _errors(ctx, unique(at.source for at in uses), letters)
    return None if errors is None else {at for at in uses if (at.path, at.span) in errors}


async def _errors(ctx: Context, sources: Sequence[Source], letters: Mapping[Location, bytes]) -> dict[Key, str] | None:
    """The places of those that there are when each of some names is one letter, repeated. None if that is unknown."""
    if not sources:
        return {}
    edits: dict[Source, list[TextEdit]] = defaultdict(list)
    for (source, span), letter in letters.items():
        edits[source].append(TextEdit(span, letter * (span.end - span.start)))
    answer = await diagnostics(ctx, sources, {source.path: edited(source, own) for source, own in edits.items()})
    errors = (one.location for one in answer.items if one.severity == "error")
    return None if answer.unchecked else {(at.path, at.span): at.place for at in errors}


async def stands_for_namesakes(ctx: Context, member: Target, sites: Sites, users: Sequence[Source]) -> list[Gap]:
    """Where a type passes for another that declares the member too, though neither names the other.

    Their parameters may then differ without an error, but their names may not.
    """
    namesakes = [at for at, other in sites.left if other.reason in ("symbol", "label") and not is_member(*at)]
    if not (_fits_by_shape(member, sites.references) and namesakes):
        return []
    rows = [member.location, *(row.location for row in sites.rows.items if row.location.text == member.symbol.name)]
    sources = list(filter(_is_checked, unique((*users, *(at.source for at in namesakes)))))
    if (errors := await _errors(ctx, sources, dict.fromkeys(rows, b"$"))) is None:
        return [Gap("files_not_checked", tuple(one.path for one in sources))]
    for row in sites.doubtful:
        errors.pop((row.location.path, row.location.span), None)
    known = await _errors(ctx, [one for one in sources if any(path == one.path for path, _ in errors)], {}) or {}
    return list(gaps_at("fits_a_namesake", unique(place for key, place in errors.items() if key not in known)))


async def _with_unnamed_interfaces(member: Target, found: References) -> References:
    """Go asks for a method at run time with `x.(interface{ Flush() })`, which no compiler holds against a type."""
    if member.symbol.kind != "method" or not conventions_of(member.source.path).asks_for_methods:
        return found
    others = [at for at, _ in found.left if language_of(at.path) == language_of(member.source.path)]
    asking = await in_thread(lambda: [at for at in others if is_of_unnamed_interface(*at)])
    rows = [Reference(at, "structural", "use", None, "possible") for at in asking]
    return replace(found, items=[*found.items, *rows], left=[pair for pair in found.left if pair[0] not in asking])


async def library_interfaces(ctx: Context, members: Sequence[Location]) -> list[Gap]:
    """A library may ask at run time whether a value has a method, as `fmt` does for `String`. No compiler sees that."""
    listed = (await ctx.snapshot()).entries
    for start in range(0, len(members), _MAX_ASKED):
        batch = members[start : start + _MAX_ASKED]
        answers = await concurrently(lambda at: queries.implementations(ctx, at), batch)
        for at, answer in zip(batch, answers, strict=True):
            if not answer.available:
                return list(answer.gaps)
            # gopls lists `error` for every method of a type that implements it.
            if outside := next((one for one in answer.items if one.path not in listed and one.text == at.text), None):
                return [Gap("library_interface", (at.place,), os.path.basename(os.path.dirname(outside.path)))]
    return []
