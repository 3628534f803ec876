"""Renames a symbol at every match of its name that means it."""

import os
from collections.abc import Sequence
from dataclasses import replace

from ....analysis.catalog import facts_of
from ....analysis.hierarchy import Hierarchy, family_of_member, hierarchy_of
from ....analysis.inference import Inference
from ....analysis.references import Caller, Other, Reference, References, references
from ....analysis.references.subject import Subject
from ....core.edits import FileEdit
from ....core.errors import BridgeError
from ....core.found import Found, unique
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.symbols import TYPE_KINDS, Target
from ....syntax.conventions import conventions_of
from ....syntax.members import is_static
from ....syntax.splicing import with_comment
from ....syntax.surroundings import is_only_a_key
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of, language_of
from .. import by_name, clashes
from ..attribute_keywords import with_attribute_keywords
from ..decorators import may_know_name
from ..fallbacks import stands_in_for_library
from ..mentions import Mentions, with_underlines
from ..outside_shapes import outside_shapes
from ..plans import UNTYPED_FILES, Edited, Proposal
from ..reflection import told_by_name
from ..shapes import settled_by_shape, where_types_meet, with_strings_tried
from ..sites import Choice
from ..spreads import field_filled_from_data
from ..stored import expected_by_tests, stored_as_key, stored_by_name
from .captures import captures
from .derived import uses_of_its_name
from .expected_text import labels_expected
from .exported_keys import with_exported_keys
from .markup import respelling_for
from .parameter import function_taking, with_keywords, with_shadowed
from .presence_tests import with_presence_tests
from .served import rename_by_server
from .strings import with_strings

_CROSS_CHECKED_FILES = 20
# These say that references may lack a call that does not spell the name, which a rename need not edit.
_UNNAMED = ("runs_unnamed", "runs_for_subclass")


async def rename(
    ctx: Context,
    target: Target,
    new: str,
    include: Sequence[str] = (),
    scope: str | None = None,
    one_overload: bool = False,
) -> Proposal:
    choice, inference = Choice(ctx, include, scope), Inference(await hierarchy_of(ctx))
    target = await in_thread(_named_after, inference.hierarchy, target)
    source, symbol, old = target.source, target.symbol, target.location.text or target.symbol.name
    is_key = await in_thread(is_only_a_key, *target.location)
    clashes.require_legal(new.removeprefix("#") if old.startswith("#") else new, source, may_be_keyword=is_key)
    if new == old:
        raise BridgeError(f"{symbol.qualified} has that name already. Give another name.")
    if not language_of(source.path) or (symbol.kind == "module" and symbol.secondary):
        return await rename_by_server(ctx, target, new)

    await in_thread(clashes.require_own_name, target, await facts_of(ctx, source))
    local = await in_thread(_scope_of_variable, inference, target)
    found = await references(ctx, target, whole_family=True)
    found = found if local else await settled_by_shape(ctx, target, found)
    if one_overload and found.twins:
        found = await _without_overloads(ctx, inference, target, found)
    respelling = await in_thread(respelling_for, inference, target, new)
    direct = [row for row in found.items if row.location not in found.through_variables]
    found = replace(found, items=await in_thread(respelling.without_bystanders, direct))
    if local:
        found = await _of_variable(ctx, inference, target, local, found, new)
    else:
        await _require_related(ctx, inference.hierarchy, target, found)
        found = await with_strings(ctx, inference, target, found)
        found = await with_strings_tried(ctx, target, found)
        found = await in_thread(with_presence_tests, found) if symbol.is_member else found
        found = await in_thread(with_attribute_keywords, inference, target, found)
        found = await in_thread(respelling.with_shorthands, found)
        found = await in_thread(with_exported_keys, inference, target, found)
        if not found.servers and not target.symbol.is_member:
            users = unique((source, *(row.location.source for row in found.items)))
            found = await in_thread(with_shadowed, inference, found, [Location(s, Span(0, len(s.data))) for s in users])
    choice.require_matched([found])
    sites = choice.sites(found)

    lines = {(row.location.path, row.location.line) for row in found.items}
    prose = by_name.prose_of(sites.left)
    asked = dict.fromkeys(at for at in prose if choice.names_line(at) and (at.path, at.line) not in lines)
    if choice.prose:
        mentions = Mentions(target, found, target.symbol.is_member, is_variable=bool(local))
        asked |= dict.fromkeys(await mentions.sure(ctx, filter(choice.takes_mention, prose)))
    places = [target.location, *(row.location for row in sites.rows.items if respelling.spells(row.location)), *asked]
    computed = [row.location for row in sites.rows.items if not respelling.spells(row.location)]
    left = [pair for pair in sites.left if pair[0] not in asked]
    gaps = [gap for gap in sites.rows.gaps if gap.kind not in _UNNAMED] + respelling.gaps()
    if local:
        gaps += await in_thread(clashes.shared_variable, inference, local, old, places)
    else:
        gaps += await _obstacles(ctx, inference, target, found, places, new)
    gaps += await in_thread(labels_expected, inference, target, places)
    is_settled_by_caller = any(other.reason == "scope" for _, other in left)
    if not (local or gaps or sites.doubtful or is_settled_by_caller):
        gaps += await outside_shapes(ctx, inference, target, found, places)
    files = await in_thread(respelling.files, places)
    files = [_with_its_file(target, with_underlines(ctx, file), new) for file in files]
    touched = Edited(files)
    left = [pair for pair in left if pair[0] not in touched]
    is_enclosed = local or respelling.is_enclosed
    at_risk, is_accounted = Found(list[Source]()), True
    if not is_enclosed:
        at_risk, is_accounted = await _to_check(ctx, target, found.family, left, new)
    return Proposal(
        f"rename {symbol.qualified} to {new}",
        Found(files, unique((*gaps, *at_risk.gaps)), found.servers),
        at_risk.items,
        old,
        computed,
        by_name.prose_of(left),
        importers=Found(),
        doubtful=sites.doubtful,
        left=left,
        notes=sites.notes,
        is_accounted=is_accounted,
        excused=UNTYPED_FILES,
    )


async def _without_overloads(ctx: Context, inference: Inference, target: Target, whole: References) -> References:
    """They stay together where an override or an import stands for them all."""
    if len(whole.family) > 1 + len(whole.twins) or any(row.role == "import" for row in whole.items):
        return whole
    found = await references(ctx, target)
    own = {one.location for one in found.twins}

    def may_be_it(row: Reference) -> bool:
        if row.certainty == "definition":
            return row.location in own
        return not (call := inference.call_at(row.location)) or inference.takes(target, call)

    rows = await in_thread(lambda: list(filter(may_be_it, found.items)))
    rows = [row._replace(certainty="possible") if row.certainty == "dispatch" else row for row in rows]
    return replace(found, items=rows)


def _named_after(hierarchy: Hierarchy, target: Target) -> Target:
    """A constructor that has its type's name stands for the type."""
    owner = hierarchy.owner(target) if target.symbol.kind == "constructor" else None
    return owner if owner and owner.symbol.name == target.symbol.name else target


def _scope_of_variable(inference: Inference, target: Target) -> Location | None:
    """The function that holds a parameter or a local definition."""
    source, symbol = target
    facts = inference.catalog.facts(source)
    if symbol in facts.definitions and (not symbol.local or target.symbol.is_member):
        return None
    if function := clashes.function_around(facts, symbol.name_span):
        return Location(source, function.span)
    variables = inference.locals(source, symbol.name, symbol.name_span.start)
    return Location(source, variables[0].scope if variables else Span(0, len(source.data)))


async def _of_variable(
    ctx: Context, inference: Inference, target: Target, scope: Location, found: References, new: str
) -> References:
    await in_thread(clashes.require_free_in, ctx, inference, scope, target.symbol.name, new)
    # A server may tie a test's parameter to a library's fixture.
    listed = {scope.path, *inference.namespaces.snapshot.entries}
    found = replace(found, items=[row for row in found.items if row.location.path in listed])
    if not found.servers:
        found = await in_thread(with_shadowed, inference, found, [scope])
    if function := await in_thread(function_taking, inference, target):
        found = await with_keywords(ctx, inference, function, found, target.symbol.name, new)
    if reflection := conventions_of(target.source.path).reflection_in(*scope):
        gap = Gap("read_by_name", (reflection.place,), target.symbol.name)
        found = replace(found, gaps=(*found.gaps, gap))
    if not function and await in_thread(lambda: Subject(inference.hierarchy, target).is_loose_key):
        stored = await in_thread(stored_as_key, inference, target, [row.location for row in found.items])
        found = replace(found, gaps=(*found.gaps, *stored))
    # What has the name in other functions is nothing to do with it.
    facts = await facts_of(ctx, scope.source)
    holder = clashes.function_around(facts, target.symbol.name_span)
    own = with_comment(Target(scope.source, holder), facts) if holder else scope.span
    return replace(
        found, left=[(at, why) for at, why in found.left if at.source == scope.source and own.covers(at.span)]
    )


async def _require_related(ctx: Context, hierarchy: Hierarchy, target: Target, found: References) -> None:
    """A server that has not understood the project may take any member of the same name for an override."""
    known = set(found.family).difference(found.only_reported)
    for member in found.only_reported if _needs_inheritance(target) else ():
        owner = await in_thread(hierarchy.owner, member)
        if owner and owner.symbol.kind in TYPE_KINDS and not owner.symbol.local and _needs_inheritance(member):
            family, _ = await family_of_member(hierarchy, member)
            is_open = await in_thread(hierarchy.is_open, owner)
            if known.isdisjoint(family.members) and not is_open:
                raise BridgeError(
                    f"Refused: the server takes {member.symbol.qualified}, at "
                    f"{ctx.relative(member.source.path)}:{member.location.line}, for {target.symbol.qualified}, "
                    "and no inheritance ties the two. It may lack the project's build file."
                )


def _needs_inheritance(member: Target) -> bool:
    """Its type cannot fit another by its shape alone."""
    return bool((language := language_of(member.source.path)) and not language.structural)


async def _obstacles(
    ctx: Context, inference: Inference, target: Target, found: References, places: Sequence[Location], new: str
) -> list[Gap]:
    """Refuses a name that is taken, and gives the reasons why the change may alter what the program does."""
    hierarchy = inference.hierarchy
    aware = await in_thread(_aware_decorators, inference, (target, *found.joined), found.callers)
    found = replace(found, callers=[*(one for one in found.callers if one.how != "decorator"), *aware])
    gaps = await by_name.outside_callers(ctx, hierarchy, target, found)
    if target.symbol.is_member:
        family = [target, *(one for one in found.family if one.source.path in hierarchy.namespaces.snapshot.entries)]
        await family_of_member(hierarchy, target)  # learns the bases that are a library's
        if target.symbol.kind == "method" and not gaps:
            is_unused = all(row.certainty == "definition" for row in found.items)
            gaps += await by_name.library_callers(ctx, inference, family, found, is_unused)
        gaps += await in_thread(stands_in_for_library, inference, target)
        gaps += by_name.template_uses(ctx, target, found)
        gaps += await field_filled_from_data(ctx, inference, target)
        gaps += await in_thread(expected_by_tests, ctx, target, by_name.prose_of(found.left))
        gaps += await in_thread(clashes.member_clashes, ctx, hierarchy, family, new)
        await in_thread(clashes.require_unhidden, ctx, inference, places, new)
    else:
        await clashes.require_free(ctx, inference, target, places, new)
        gaps += await in_thread(clashes.shared_bindings, inference, target, places)
    gaps += () if gaps else await in_thread(captures, inference, target, places, new)
    gaps += await in_thread(clashes.lost_visibility, inference, target, places, new)
    gaps += await in_thread(clashes.mangled_uses, inference, target, places, new)
    for one in unique((target, *found.joined, *_fields_alike(inference, target, found))):
        gaps += await in_thread(stored_by_name, ctx, inference, one, new)
        gaps += await in_thread(told_by_name, inference, one, found, new)
        gaps += await in_thread(uses_of_its_name, inference, one, found)
        if gaps:
            break  # the others would mostly say the same
    return [*gaps, *await by_name.stays_a_test(ctx, target, new)]


def _fields_alike(inference: Inference, target: Target, found: References) -> list[Target]:
    """Where types fit by their shape, an object may be stored as any type that declares the field."""
    language, listed = language_of(target.source.path), inference.namespaces.snapshot.entries
    is_shaped = target.symbol.kind == "field" and language is not None and bool(language.structural)
    return [one for one in found.family if is_shaped and one.source.path in listed]


def _aware_decorators(inference: Inference, members: Sequence[Target], callers: Sequence[Caller]) -> Sequence[Caller]:
    """The first is the target. If that is a test or a fixture, `callers` has left out its decorators."""
    decorated = members if any(one.how == "decorator" for one in callers) else members[1:]
    aware = (one for member in decorated for one in member.symbol.decorators if may_know_name(inference, member, one))
    return unique(Caller("decorator", one.name) for one in aware)


def _with_its_file(target: Target, file: FileEdit, new: str) -> FileEdit:
    source, symbol = target
    folder, name = os.path.split(source.path)
    stem, extension = os.path.splitext(name)
    is_its_own = file.source == source and symbol.kind in TYPE_KINDS and not symbol.parents and stem == symbol.name
    if is_its_own and conventions_of(source.path).file_per_type:
        return file._replace(path=os.path.join(folder, new + extension))
    return file


async def _to_check(
    ctx: Context, target: Target, family: Sequence[Target], left: Sequence[tuple[Location, Other]], new: str
) -> tuple[Found[Source], bool]:
    """The unedited files to try, and whether the rename is sound even if no server can try them."""
    language, prose = language_of(target.source.path), set(by_name.prose_of(left))
    others = unique(at.source for at, other in left if at not in prose and other.reason not in ("local", "scope"))
    if not (target.symbol.is_member and language and language.structural) or is_static(target.symbol):
        return Found(others[:_CROSS_CHECKED_FILES]), True
    snapshot, kin = await ctx.snapshot(), family_of(target.source.path)
    # With the new name it may no longer fit a type in which that name is optional.
    if not others and not (await in_thread(snapshot.containing, new.encode(errors="replace"), None, kin)).items:
        return Found(), True
    meeting = await where_types_meet(ctx, target, family)
    return meeting.with_items(unique((*others[:_CROSS_CHECKED_FILES], *meeting.items))), False
