"""One search for references: asks the servers and the scan, and has every match accounted for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Target
from ...lsp import queries
from ...workspace.context import Context, concurrently, in_thread
from ..hierarchy import Hierarchy, hierarchy_of
from ..occurrences import Occurrence, hiding_uses, occurrences_at, occurrences_of
from .accounting import Accounting
from .records import References
from .server_verdicts import definitions_of
from .subject import Subject

# We check each match ourselves, so a server's other troubles bear on an answer only where a doubt is left.
_ALWAYS_BEARS = frozenset({"changed_during_call", "settings_mistake", "family_cut"})


async def account(ctx: Context, target: Target, needs_server: bool = False, whole_family: bool = False) -> References:
    reported, words = await concurrently(lambda search: search(ctx, target), (_reported, _matches))
    if needs_server and not reported.available:
        return References(gaps=reported.gaps, available=False)
    look_alikes: list[Target] = []
    while True:
        found, accounting = await _account(ctx, target, reported, words, whole_family, look_alikes)
        # Where a use cannot tell two types apart, the only change that keeps it working is to both.
        more = unique((*await in_thread(accounting.guesser.look_alikes), *accounting.met)) if whole_family else ()
        if set(more) <= set(look_alikes):
            return replace(found, look_alikes=unique((*look_alikes, *found.look_alikes)))
        look_alikes += more


async def _account(
    ctx: Context,
    target: Target,
    reported: Found[Occurrence],
    words: Found[Occurrence],
    whole_family: bool,
    look_alikes: Sequence[Target],
) -> tuple[References, Accounting]:
    subject = Subject(await hierarchy_of(ctx), target)
    words = words.with_items(await in_thread(lambda: [_with_attribute(subject.hierarchy, one) for one in words.items]))
    await in_thread(subject.note_attachment, words.items)
    accounting = await in_thread(Accounting, ctx, subject, words.items, not whole_family)
    relatives = accounting.relatives
    gathered = await subject.gather(relatives.definitions(), whole_family)
    gathered = merged([gathered, await subject.join(look_alikes, whole_family)])
    unread = unique((*words.gaps, *await accounting.add_aliases()))
    gathered = merged([gathered, await subject.join(await in_thread(relatives.anonymous_overrides), whole_family)])
    while siblings := await in_thread(relatives.implied_siblings):
        gathered = merged([gathered, await subject.join(siblings, whole_family)])
    gathered = merged([gathered, await subject.join(await in_thread(relatives.doubles), whole_family)])
    await in_thread(accounting.take_fixture_requests)
    await in_thread(accounting.take_component_uses, reported.items)
    await in_thread(accounting.take_reported, reported.items)
    uses = await in_thread(accounting.open_uses)
    asked = [*uses, *await in_thread(relatives.may_be_shared, accounting.reported_uses())]
    answers: Found[list[Location] | None] = Found([None] * len(asked))
    if reported.available and asked:
        answers = await definitions_of(ctx, asked)
    tied: list[Target] = []
    while alternatives := await in_thread(relatives.tied, asked, answers.items, whole_family):
        tied += alternatives
        gathered = merged([gathered, await subject.join(alternatives, whole_family)])
    reach = await in_thread((await ctx.snapshot()).reach_of, target.source.path)

    def conclude() -> References:
        accounting.judge(uses, answers.items[: len(uses)])
        accounting.note_unions(asked, answers.items)
        if whole_family:
            accounting.doubt_unions_with_libraries()
        accounting.follow_objects()
        accounting.doubt_replacements()
        accounting.doubt_computed_imports()
        is_served = reported.available or subject.is_prop
        accounting.doubt_object_keys(is_served)
        if not is_served:
            accounting.doubt_embedded_fields()
        # A change edits no variable that only holds the function, so those are no doubt for it.
        accounting.judge_text(reach, with_callbacks=not whole_family)
        if whole_family:
            accounting.doubt_unchecked_scripts()
        rows, left = list(accounting.rows()), accounting.left()
        servers = merged([reported, gathered, answers])
        has_doubts = not all(row.confirmed for row in rows)
        # Only the server can tell whether a sure use is on a union, so no row shows that it was not asked.
        unasked = answers.gaps if None in answers.items[len(uses) :] else ()
        bearing = [gap for gap in servers.gaps if gap.kind in _ALWAYS_BEARS or gap in unasked]
        gaps = list(servers.gaps if has_doubts else bearing)
        gaps += hiding_uses(ctx, unread, target.source.path)
        if subject.is_attached:
            gaps.append(Gap("attached", subject=subject.name))
        holding = reach.containing(subject.name.encode(errors="replace"), code=False).items
        return References(
            rows,
            unique(gaps),
            servers.servers,
            matches=sum(subject.hierarchy.namespaces.catalog.whole_words(source, subject.name) for source in holding),
            others=Counter(other for _, other in left),
            left=left,
            callers=list(accounting.outside_callers(rows)),
            family=subject.family,
            joined=subject.joined,
            look_alikes=tied if whole_family else (),
            through_variables=accounting.through_variables,
            twins=list(subject.same.values())[1:],
            only_reported=accounting.only_reported,
            server_gaps=[gap for gap in servers.gaps if gap not in bearing and gap not in unread],
        )

    return await in_thread(conclude), accounting


def _with_attribute(hierarchy: Hierarchy, match: Occurrence) -> Occurrence:
    if match.defines or not match.facts.attributes:
        return match
    return match._replace(defines=hierarchy.attribute_defined_at(match.location))


async def _matches(ctx: Context, target: Target) -> Found[Occurrence]:
    found = await occurrences_of(ctx, target.symbol.name, target.source.path)
    if any(match.location.source.path == target.source.path for match in found.items):
        return found
    # A library's own file is not among the project's.
    return found.with_items([*found.items, *await occurrences_at(ctx, [target.location])])


async def _reported(ctx: Context, target: Target) -> Found[Occurrence]:
    found = await queries.references(ctx, target.location)
    return found.with_items(await occurrences_at(ctx, found.items))
