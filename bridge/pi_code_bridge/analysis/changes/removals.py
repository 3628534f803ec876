"""The uses of names that a change removed."""

from collections.abc import Iterator, Sequence

from ...core.found import Found
from ...core.source import Location, Source
from ...core.symbols import Target
from ...lsp import queries
from ...syntax.surroundings import may_bind
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_built, is_installed, is_stub
from ..inference import Inference, Instance
from ..library import Libraries
from ..namespaces import External, Namespaces, targets_among
from ..occurrences import Occurrence, occurrences_at, occurrences_in
from ..references import references
from ..references.fixtures import fixture_options
from ..templates import in_templates
from .files import FileChange
from .records import HIDE_USES, Break
from .versions import with_versions


async def uses_of_removed(ctx: Context, inference: Inference, file: FileChange, removed: Target) -> Found[Break]:
    """Those that the symbol would have if it were put back, and that now lead nowhere."""
    symbol, hierarchy = removed.symbol, inference.hierarchy
    owner = await in_thread(_owner_now, inference.namespaces, file, removed)
    if owner:
        await hierarchy.learn_bases([owner])
    if await in_thread(_is_still_there, inference, file, removed, owner):
        return Found()
    restored = await with_versions(ctx, {file.path: None, removed.source.path: removed.source})
    uses = await references(restored, removed, roles=("call", "use", "import"))
    rows = {at: use for use in uses.items if (at := file.now_at(use.location))}
    may_inherit = owner is not None and bool(await in_thread(hierarchy.unknown_bases, owner))
    may_inherit = may_inherit and not (await ctx.workspace.service(Libraries).presence(ctx, removed)).rules_out(None)

    def dangling(matches: Sequence[Occurrence]) -> Iterator[Break]:
        for match in matches:
            if not _resolves(inference, match):
                certainty = "possible" if may_inherit else rows[match.location].certainty
                yield Break("removed", match.location, symbol.qualified, certainty)
        read = filter(None, map(file.now_at, in_templates(ctx, removed, uses)))
        yield from (Break("removed", at, symbol.qualified, "possible") for at in read)
        if file.after and not may_inherit:
            written = unbound_uses(inference, file.after, symbol.name, owner)
            yield from (Break("removed", at, symbol.qualified) for at in written if at not in rows)

    matches = await occurrences_at(ctx, rows)
    found = Found(await in_thread(lambda: list(dangling(matches))), tuple(g for g in uses.gaps if g.kind in HIDE_USES))
    return await unknown_to_servers(ctx, found)


def _owner_now(namespaces: Namespaces, file: FileChange, removed: Target) -> Target | None:
    if not (file.after and removed.symbol.parents):
        return None
    return next(iter(targets_among(namespaces.dotted(file.after, removed.symbol.parents, 0))), None)


def _is_still_there(inference: Inference, file: FileChange, removed: Target, owner: Target | None) -> bool:
    """It is inherited, assigned, imported or served from elsewhere."""
    name, namespaces, language = removed.symbol.name, inference.namespaces, language_of(removed.source.path)
    if fixture_options(inference, removed) is not None:
        namesakes = namespaces.definitions(name, family_of(removed.source.path))
        return any(fixture_options(inference, one) is not None for one in namesakes)
    if owner:
        bindings = inference.catalog.bindings(owner.source, may_bind(owner.source, name, members=True))
        assigned = (one for one in bindings if one.kind == "attribute" and owner.symbol.span.covers(one.name_span))
        return bool(inference.hierarchy.lookup(owner, name)) or any(one.name == name for one in assigned)
    if not file.after or removed.symbol.parents:
        return False
    answering = (name, *(language.forwards if language else ()))
    return any(_is_defined(namespaces.exported(file.after, one)) for one in answering)


def _is_defined(meanings: Sequence[object]) -> bool:
    """A prototype that is left over defines nothing."""
    return any(
        not (isinstance(one, Target) and one.symbol.secondary and one.symbol.kind == "function") for one in meanings
    )


def _resolves(inference: Inference, match: Occurrence) -> bool:
    (source, span), name, namespaces = match.location, match.location.text, inference.namespaces
    if not match.in_code:
        return False
    meanings: Sequence[object]
    if statement := match.statement:
        bound = [here for there, here in statement.names if name in (there, here)]
        meanings = namespaces.imported(source, bound[0], statement) if bound else []
    elif receiver := inference.catalog.uses(source, (span,))[span].receiver:
        meanings = [one for v in inference.values(source, receiver, span.start) for one in inference.members(v, name)]
    else:
        meanings = inference.member_in_scope(source, name, span.start) or namespaces.at(source, name, span.start)
    # What was the project's looks like a library's once its file is gone.
    return _is_defined([one for one in meanings if not isinstance(one, External)])


def unbound_uses(inference: Inference, source: Source, name: str, owner: Target | None = None) -> Iterator[Location]:
    """The bare names, or the members of `owner`, that lead nowhere."""
    for match in occurrences_in(source, inference.namespaces.scopes(source).facts, name):
        span = match.location.span
        if not match.in_code or match.defines or match.in_import or match.is_assigned or _resolves(inference, match):
            continue
        receiver, _, is_label = inference.catalog.uses(source, (span,))[span]
        if owner:
            if receiver and list(inference.values(source, receiver, span.start)) in ([owner], [Instance(owner)]):
                yield match.location
        elif not (receiver or is_label or inference.locals(source, name, span.start)):
            yield match.location


async def unknown_to_servers(ctx: Context, found: Found[Break]) -> Found[Break]:
    """A server also knows what the language and libraries define. Build output and stubs only lag behind."""
    answers = await queries.definitions_of(ctx, [one.location for one in found.items]) if found.items else Found()
    if not answers.available or not found.items:
        return found
    ends = await occurrences_at(ctx, (end for answer in answers.items for end in answer or ()))
    listed = (await ctx.snapshot()).entries

    def defines(end: Occurrence) -> bool:
        shown = ctx.project_path(end.location.path)
        if end.location.path in listed:
            return end.defines is not None and not (end.defines.secondary or is_built(shown) or is_stub(shown))
        return not is_built(shown) or is_installed(shown)

    real = {end.location for end in ends if defines(end)}
    kept = (one for one, answer in zip(found.items, answers.items, strict=True) if real.isdisjoint(answer or ()))
    return Found(list(kept), found.gaps, answers.servers)
