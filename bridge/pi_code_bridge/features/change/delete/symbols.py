"""Deletes symbols that nothing uses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ....analysis.catalog import facts_of
from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.namespaces import Namespaces
from ....analysis.references import Reference, References, references
from ....core.errors import BridgeError
from ....core.found import Found, merged, unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location
from ....core.symbols import TYPE_KINDS, Target
from ....core.words import count, some
from ....syntax import modules, splicing
from ....syntax.conventions import conventions_of
from ....syntax.dialects import dialect_of
from ....syntax.names import occurrences
from ....syntax.shorthand import is_key_of_pattern
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of
from .. import by_name
from ..effects import Effects
from ..evaluated import in_programs
from ..plans import Proposal
from ..reflection import listed_by_name
from ..rename.strings import with_strings
from ..sites import Choice
from ..stored import stored_by_name
from ..takers import records_of_subclasses, subclass_listings
from .belongings import doc_entries, own_tests, without_doc_entries
from .edits import removals
from .positions import taken_by_position

_RUN_THEIR_VARIABLES = ("python", "javascript", "go", "c", "java")


async def delete_symbols(
    ctx: Context, targets: Sequence[Target], include: Sequence[str], scope: str | None
) -> Proposal:
    choice, hierarchy = Choice(ctx, include, scope), await hierarchy_of(ctx)
    for source, symbol in targets:
        if symbol not in (await facts_of(ctx, source)).symbols:
            raise BridgeError(f"{symbol.name} is defined inside a function. Use signature for a parameter, or edit it.")
    found = [await references(ctx, target) for target in targets]
    tests = await in_thread(own_tests, hierarchy.namespaces, targets, found) if choice.takes_tests else []
    title, blocks = some([one.symbol.qualified for one in targets]), [one for one in tests if isinstance(one, Location)]
    named = [one for one in tests if isinstance(one, Target) and one not in targets]
    name, notes = (
        targets[0].symbol.name if len(targets) == 1 else "",
        [f"with {count(len(tests), 'test')} named after it"],
    )
    targets, found = [*targets, *named], [*found, *[await references(ctx, test) for test in named]]
    doomed = unique(one for target, its in zip(targets, found, strict=True) for one in (target, *its.twins))
    doomed = tuple(one for one in doomed if not any(_holds(other, one.location) for other in doomed if other != one))
    gone = [*(Location(one.source, one.symbol.span) for one in doomed), *blocks]
    choice.require_matched(found)

    def stays(at: Location) -> bool:
        return not any(one.source == at.source and one.span.covers(at.span) for one in gone)

    uses, listed, doubtful, left, gaps = list[Location](), list[Location](), list[Reference](), [], []
    entries: list[Location] = []
    inference = Inference(hierarchy)
    for target, its in zip(targets, found, strict=True):
        its = await with_strings(ctx, inference, target, its)
        outside = (row for row in its.items if stays(row.location))
        rows = [row for row in outside if row.certainty != "definition" and not await _in_own_comment(ctx, row, doomed)]
        sites = choice.sites(replace(its, items=rows))
        for row in sites.rows.items:
            is_listed = row.confirmed and await in_thread(_only_lists, hierarchy.namespaces, row)
            (listed if is_listed else uses).append(row.location)
        doubtful += sites.doubtful
        left += [(at, why) for at, why in sites.left if stays(at)]
        gaps += [*sites.rows.gaps, *await by_name.outside_callers(ctx, hierarchy, target, its)]
        gaps += await in_thread(partial(stored_by_name, ctx, inference, target, is_deleted=True))
        gaps += await _relied_on(ctx, inference, target, its, doomed)
        programs = await in_thread(list, in_programs(inference, target, its))
        gaps += gaps_at("evaluated", (at.place for at in programs if stays(at)))
        gaps += await in_thread(_lost_effects, inference, target)
        gaps += await in_thread(_collected, inference, target, stays)
        gaps += await taken_by_position(ctx, hierarchy, target)
        gaps += await in_thread(listed_by_name, inference, target) or await by_name.unwritten_callers(
            ctx, inference, target, its
        )
        entries += await doc_entries(ctx, target, its) if "text" in choice.prose else []
    places = [*(one.location for one in doomed), *blocks, *([] if uses else listed)]
    files = [*await in_thread(removals, hierarchy.namespaces, places), *without_doc_entries(entries)]
    left = [(at, why) for at, why in left if at not in entries]
    return Proposal(
        f"delete {title}",
        Found(files, unique(gaps), merged(found).servers),
        () if uses or not any(one.symbol.is_member for one in targets) else None,
        name,
        mentions=by_name.prose_of(left),
        doubtful=doubtful,
        left=left if name else None,
        notes=notes if tests else (),
        broken=uses,
        is_accounted=True,
    )


def _holds(definition: Target, at: Location) -> bool:
    return definition.source == at.source and definition.symbol.span.covers(at.span)


async def _in_own_comment(ctx: Context, row: Reference, doomed: Sequence[Target]) -> bool:
    source, span = row.location
    facts = await facts_of(ctx, source)
    return any(splicing.with_comment(one, facts).covers(span) for one in doomed if one.source == source)


async def _relied_on(
    ctx: Context, inference: Inference, target: Target, found: References, doomed: Sequence[Target]
) -> list[Gap]:
    kept = [one for one in found.family if not any(_holds(gone, one.location) for gone in doomed)]
    gaps = list(gaps_at("has_family", (one.location.place for one in kept)))
    is_numbered = splicing.numbers_the_next(target, await facts_of(ctx, target.source))
    if is_numbered and await in_thread(_is_counted, inference, target):
        gaps.append(Gap("renumbers", subject=target.symbol.name))
    if any(caller.how == "autouse" for caller in found.callers) or conventions_of(target.source.path).starts_itself(
        target
    ):
        gaps.append(Gap("runs_unnamed", subject=target.symbol.name))
    return gaps + [Gap("loaded_whole", detail=one.name) for one in found.callers if one.how == "loader"]


def _lost_effects(inference: Inference, target: Target) -> list[Gap]:
    dialect, family = dialect_of(target.source.path), family_of(target.source.path)
    is_variable = target.symbol.kind in ("variable", "constant", "field") and family in _RUN_THEIR_VARIABLES
    is_run = is_variable or (target.symbol.kind, family) == ("class", "javascript")
    has_effects = dialect and is_run and Effects(inference, dialect).is_made_with_effects(target)
    return [Gap("made_with_effects", subject=target.symbol.name)] if has_effects else []


def _collected(inference: Inference, target: Target, stays: Callable[[Location], bool]) -> tuple[Gap, ...]:
    above = inference.hierarchy.lineage(target)[1:] if target.symbol.kind in TYPE_KINDS else ()
    found = (*subclass_listings(inference, above), *records_of_subclasses(inference, above))
    places = unique(at.place for at in found if stays(at))
    return gaps_at("collected", places, target.symbol.name)


def _is_counted(inference: Inference, member: Target) -> bool:
    """Rust's variants have numbers only for code that asks for them."""
    if family_of(member.source.path) != "rust":
        return True
    users = own_code_with(inference, member, member.symbol.parents[-1]) if member.symbol.parents else ()
    return any(map(splicing.takes_numbers_of_variants, users))


def _only_lists(namespaces: Namespaces, row: Reference) -> bool:
    """An entry of an import or of a list of exports, which can go with the symbol."""
    source, span = row.location
    if entry := next((e for one in modules.statements(source) for e in one.entries if e.span.covers(span)), None):
        # No other row shows the uses of the variable in `const { name: variable } = await import(…)`.
        is_variable = is_key_of_pattern(row.location) and entry.imported.local != row.location.text
        return not is_variable or len(occurrences(source, entry.imported.local)) == 1
    is_export = any(one.span.covers(span) for one in namespaces.scopes(source).facts.exports)
    return is_export and splicing.without_listed_name(source, span) is not None
