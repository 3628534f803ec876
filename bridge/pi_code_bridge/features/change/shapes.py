"""What a change of a member bears on where types fit each other by their shape, as TypeScript's and Go's do."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ...analysis.changes.dependents import MAX_DEPENDENTS, dependents
from ...analysis.occurrences import occurrences_at
from ...analysis.references import Other, Reference, References, references
from ...core.diagnostics import Diagnostic
from ...core.edits import TextEdit
from ...core.found import Found, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...lsp import queries
from ...lsp.diagnostics import diagnostics
from ...syntax.casts import without_cast
from ...syntax.conventions import conventions_of
from ...syntax.expectations import with_typed_matcher
from ...syntax.modules import edited
from ...syntax.shorthand import entry_beside, field_beside, shorthand_at
from ...syntax.surroundings import is_member, is_optional
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.languages import language_of
from .asked_methods import with_unnamed_interfaces
from .sites import Sites

Edit = tuple[Source, TextEdit]


async def settled_by_shape(ctx: Context, member: Target, found: References) -> References:
    if not fits_by_shape(member, found):
        return await with_unnamed_interfaces(member, await _with_implementations(ctx, member, found))
    rivals = await _uses_of_rivals(ctx, member, found)
    while partner := _sharing_a_call(found, rivals):
        found = joined(found, partner, await references(ctx, partner, whole_family=True))
    while keys := await _keys_that_become_it(ctx, member, found):
        found = await _with_keys(ctx, member, found, keys)
    return await _with_doubts_tried(ctx, member, found)


def fits_by_shape(member: Target, found: References) -> bool:
    """Go's types do too, but its server knows each that satisfies an interface."""
    language = language_of(member.source.path)
    is_computed = language is not None and language.subscripts_members and is_checked(member.source)
    return is_computed and bool(found.servers and member.symbol.parents)


async def _with_implementations(ctx: Context, member: Target, found: References) -> References:
    """Go's server sees that a type satisfies an interface where they embed a library's, too."""
    if member.symbol.kind != "method" or not (found.servers and conventions_of(member.source.path).asks_for_methods):
        return found
    rivals, asked = await _rival_methods(ctx, found), set[Location]()
    while rivals and (new := unique(one.location for one in (member, *found.family) if one.location not in asked)):
        asked.update(new)
        answers = await concurrently(lambda at: queries.implementations(ctx, at), new)
        listed = {at for answer in answers for at in answer.items}
        for partner in (one for one in rivals if one.location in listed):
            if partner not in found.family:
                found = joined(found, partner, await references(ctx, partner, whole_family=True))
    return found


async def _rival_methods(ctx: Context, found: References) -> list[Target]:
    others = (at for at, other in found.left if other.reason == "symbol")
    words = await occurrences_at(ctx, (*others, *(row.location for row in found.items if not row.confirmed)))
    return [Target(one.location.source, one.defines) for one in words if one.defines and one.defines.kind == "method"]


async def _uses_of_rivals(ctx: Context, member: Target, found: References) -> dict[Target, set[Location]]:
    """Of other types' methods of its name."""
    if member.symbol.kind != "method" or not any(row.role == "call" for row in found.items):
        return {}
    rivals = await _rival_methods(ctx, found)
    answers = await concurrently(lambda rival: queries.references(ctx, rival.location), rivals)
    return {rival: set(uses.items) for rival, uses in zip(rivals, answers, strict=True)}


def _sharing_a_call(found: References, rivals: Mapping[Target, set[Location]]) -> Target | None:
    """For a call on a union, a server names only one of the methods that it can run."""
    calls = {row.location for row in found.items if row.confirmed and row.role == "call"}
    return next((one for one, uses in rivals.items() if one not in found.family and uses & calls), None)


def joined(found: References, partner: Target, its: References) -> References:
    own = Reference(partner.location, "semantic", "definition", partner.symbol, "definition")
    every = sorted((*found.items, *its.items, own), key=lambda row: row.confirmed)
    return replace(
        found.with_rows(every),
        gaps=unique((*found.gaps, *its.gaps)),
        callers=unique((*found.callers, *its.callers)),
        family=unique((*found.family, partner, *its.family)),
        server_gaps=unique((*found.server_gaps, *its.server_gaps)),
        look_alikes=unique((*found.look_alikes, partner)),
    )


async def _keys_that_become_it(ctx: Context, member: Target, found: References) -> list[Location]:
    """Those of the literals and types whose values are given for the member's type, or the other way round.

    Each gains an entry that fits nothing, and the member takes that entry's name. An error that then shows the entry,
    and is not there while the member has its own name, is where the two meet.
    """
    places = [*(row.location for row in found.items if not row.confirmed), *(at for at, _ in found.left)]
    marks = {at: f"key{number}Probe" for number, at in enumerate(places) if is_checked(at.source)}
    key = "$" * len(member.symbol.name.encode())
    # The hierarchy knows the classes that fit a type, unless all of its members are optional.
    with_classes = any(is_optional(*one.location) for one in (member, *found.family))

    def entry(at: Location) -> TextEdit | None:
        return entry_beside(at, key, marks[at]) or (field_beside(at, key, marks[at]) if with_classes else None)

    entries = await in_thread(lambda: {at: one for at in marks if (one := entry(at))})
    if not entries or (renaming := await in_thread(_renaming, member, found)) is None:
        return []
    added = [(at.source, edit) for at, edit in entries.items()]
    holders = unique(at.source for at in entries)
    users = (one.source for one in (await dependents(ctx, holders)).items[:MAX_DEPENDENTS])
    sources = list(filter(is_checked, unique((*holders, *users))))

    sure = (row.location for row in found.items if row.confirmed and is_checked(row.location.source))
    shorthands = await in_thread(lambda: [at for at in sure if shorthand_at(at) == "value"])

    def shown(errors: Iterable[Diagnostic]) -> list[Location]:
        messages = " ".join(one.message for one in errors)
        return [at for at in entries if marks[at] in messages]

    given = await errors_with(ctx, sources, [*added, *renaming, *_with_key(shorthands, key)]) or []
    if not shown(given):
        return []
    if (anyway := await errors_with(ctx, sources, [*added, *_with_key(shorthands, member.symbol.name)])) is None:
        return []
    known = {_key(one.location) for one in anyway}
    return shown(one for one in given if _key(one.location) not in known)


def _with_key(shorthands: Iterable[Location], key: str) -> list[Edit]:
    return [(at.source, TextEdit(at.span, f"{key}: {at.text}".encode(errors="replace"))) for at in shorthands]


async def _with_keys(ctx: Context, member: Target, found: References, keys: Sequence[Location]) -> References:
    """With their uses. A server gives a shorthand's variable too, which keeps its name."""
    for word in await occurrences_at(ctx, keys):
        partner = word.defines and Target(word.location.source, word.defines)
        if partner and partner not in found.family and not shorthand_at(word.location):
            found = joined(found, partner, await references(ctx, partner, whole_family=True))
    settled = {row.location for row in found.items if row.confirmed}
    keys = [key for key in keys if key not in settled]
    answers = await concurrently(lambda key: queries.references(ctx, key), keys)
    pairs = ((key, at) for key, answer in zip(keys, answers, strict=True) for at in answer.items)
    reads = [at for key, at in pairs if at.text == member.symbol.name and (is_member(*at) or not shorthand_at(key))]
    return await _with_confirmed(ctx, found, (*keys, *reads))


async def _with_confirmed(ctx: Context, found: References, places: Sequence[Location]) -> References:
    words = await occurrences_at(ctx, places)
    return found.with_rows(Reference(one.location, "semantic", one.role, one.enclosing, "confirmed") for one in words)


def _respelled(places: Iterable[Location], letter: bytes) -> list[Edit]:
    """As that letter repeated, so that all else stays where it is."""
    return [(source, TextEdit(span, letter * (span.end - span.start))) for source, span in places]


def _renaming(member: Target, found: References) -> list[Edit] | None:
    """Of the member and its sure uses. None if a shorthand declares it. It belongs in a thread."""
    sure = [row for row in found.items if row.confirmed and row.location.text == member.symbol.name]
    if any(map(shorthand_at, (member.location, *(row.location for row in sure if row.certainty == "definition")))):
        return None
    places = unique((member.location, *(row.location for row in sure)))
    return _respelled((at for at in places if not shorthand_at(at)), b"$")


async def with_strings_tried(ctx: Context, member: Target, found: References) -> References:
    """Those that the compiler reads as the member's name, as in `Pick<Cart, "total">` and for a `keyof Cart`."""
    if not fits_by_shape(member, found):
        return found
    places = (*_unsure(member, found), *(at for at, other in found.left if other.reason == "string"))
    return await _tried(ctx, member, found, [at for at in places if is_checked(at.source) and _in_quotes(at)])


def _unsure(member: Target, found: References) -> list[Location]:
    places = (row.location for row in found.items if not row.confirmed)
    return [at for at in places if at.text == member.symbol.name and is_checked(at.source)]


async def _with_doubts_tried(ctx: Context, member: Target, found: References) -> References:
    """A member of a mapped type has no definition to go to, nor has a key behind a cast or in an expectation."""
    unsure = _unsure(member, found)
    checks = await in_thread(lambda: {at: without_cast(at) or with_typed_matcher(at) for at in unsure})
    doubts = [at for at in unsure if is_member(*at) or checks[at]]
    return await _tried(ctx, member, found, doubts, unique((at.source, edit) for at in doubts for edit in checks[at]))


async def _tried(
    ctx: Context, member: Target, found: References, doubts: Sequence[Location], edits: Sequence[Edit] = ()
) -> References:
    """The symbol gets another name in memory, besides the edits.

    A use that then fails is one of its own. One that still passes, and would not with a wrong name, is another's.
    """
    if not doubts or (renaming := await in_thread(_renaming, member, found)) is None:
        return found
    failing = await _failing(ctx, doubts, [*edits, *renaming])
    doubted = set(_unsure(member, found))
    passing = [at for at in doubts if at in doubted - failing] if failing is not None else []
    others = await _failing(ctx, passing, [*edits, *renaming, *_respelled(passing, b"_")]) or ()
    as_it_is = await _failing(ctx, failing or (), edits)
    own = failing - as_it_is if failing and as_it_is is not None else ()
    found = await _with_confirmed(ctx, found, [at for at in doubts if at in own])
    rows = [row for row in found.items if row.location not in others]
    return replace(found, items=rows, left=[*found.left, *((at, Other("symbol")) for at in doubts if at in others)])


def is_checked(source: Source) -> bool:
    language = language_of(source.path)
    return bool(language and language.structural and not language.host)


async def _failing(ctx: Context, uses: Collection[Location], edits: Sequence[Edit]) -> set[Location] | None:
    errors = await errors_with(ctx, unique(at.source for at in uses), edits)
    places = {_key(one.location) for one in errors or ()}
    return None if errors is None else {at for at in uses if _key(_in_quotes(at) or at) in places}


def _in_quotes(word: Location) -> Location | None:
    """With them, if it is a whole string."""
    source, (start, end) = word
    is_quoted = source.data[start - 1 : start] == source.data[end : end + 1] in (b'"', b"'")
    return Location(source, Span(start - 1, end + 1)) if is_quoted else None


def _key(at: Location) -> tuple[str, Span]:
    return at.path, at.span


async def errors_with(ctx: Context, sources: Sequence[Source], edits: Sequence[Edit]) -> list[Diagnostic] | None:
    """With the edits made in the servers' memory. None if a file could not be checked."""
    if not sources:
        return []
    by_file: dict[Source, list[TextEdit]] = defaultdict(list)
    for source, edit in edits:
        by_file[source].append(edit)
    answer = await diagnostics(ctx, sources, {source.path: edited(source, own) for source, own in by_file.items()})
    return None if answer.unchecked else [one for one in answer.items if one.severity == "error"]


async def where_types_meet(ctx: Context, member: Target, family: Sequence[Target]) -> Found[Source]:
    """A type can fit another that it never names, and that shows only in the files where the two meet."""
    found = await dependents(ctx, unique(one.source for one in (member, *family)))
    sources = [one.source for one in found.items if not _is_page(one.source) and can_spell(one.source, member)]
    if len(sources) <= MAX_DEPENDENTS:
        return found.with_items(sources)
    owners = {name.encode() for one in (member, *family) for name in one.symbol.parents[-1:]}
    sources = await in_thread(lambda: sorted(sources, key=lambda source: not any(map(source.holds, owners))))
    gap = Gap("holders_not_tried", number=len(sources), limit=MAX_DEPENDENTS)
    return found.with_items(sources[:MAX_DEPENDENTS], gap)


def can_spell(source: Source, member: Target) -> bool:
    """Only its own Go package can spell an unexported name, in an interface or anywhere else."""
    language = language_of(member.source.path)
    is_private = language and language.shares_folder and not member.symbol.exported
    return not is_private or os.path.dirname(source.path) == os.path.dirname(member.source.path)


def _is_page(source: Source) -> bool:
    """No server checks the types of its scripts."""
    return bool((language := language_of(source.path)) and language.guest)


async def stands_for_namesakes(
    ctx: Context, member: Target, sites: Sites, users: Sequence[Source], assigned: Sequence[Location]
) -> list[Gap]:
    """Where a type passes for another that declares the member too, though neither names the other.

    Their parameters may then differ without an error, but their names may not. `assigned` has where it is given to
    a variable whose uses are among the sites.
    """
    namesakes = [at for at, other in sites.left if other.reason in ("symbol", "label", "string") and not is_member(*at)]
    if not (fits_by_shape(member, sites.references) and namesakes):
        return []
    sure = (member.location, *assigned, *(row.location for row in sites.rows.items))
    rows = [at for at in sure if at.text == member.symbol.name]
    meeting = await where_types_meet(ctx, member, sites.references.family)
    sources = list(filter(is_checked, unique((*users, *meeting.items, *(at.source for at in namesakes)))))
    if (errors := await errors_with(ctx, sources, _respelled(unique(rows), b"$"))) is None:
        return [Gap("files_not_checked", tuple(one.path for one in sources))]
    troubled = {one.location.path for one in errors}
    old = await errors_with(ctx, [one for one in sources if one.path in troubled], ()) or ()
    known = {_key(one.location) for one in (*old, *sites.doubtful)}
    places = unique(error.location.place for error in errors if _key(error.location) not in known)
    return [*gaps_at("fits_a_namesake", places), *meeting.gaps]
