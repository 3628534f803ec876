"""Moves top-level symbols to another module."""

import os
from collections.abc import Sequence
from itertools import chain

from ....analysis.changes.importers import imports_of
from ....analysis.hierarchy import hierarchy_of
from ....analysis.inference import Inference
from ....analysis.namespaces import Module, Namespaces, namespaces_of
from ....analysis.occurrences import occurrences_at
from ....analysis.references import Reference
from ....core.edits import FileEdit
from ....core.errors import BridgeError
from ....core.found import Found, merged, unique
from ....core.source import Location, Source
from ....core.symbols import Target
from ....core.words import some
from ....syntax import literals
from ....syntax.doc_places import is_taken_in_example
from ....syntax.import_text import is_whole_export
from ....syntax.modules import edits_between
from ....syntax.modules.top_level import TopLevel, top_level_of
from ....syntax.moving import symbol_text
from ....syntax.moving.module_files import can_hold, module_word, rival_module
from ....syntax.moving.moves import gathered, with_files
from ....syntax.moving.packaging import with_listed_modules
from ....syntax.parsing import parse
from ....syntax.surroundings import is_member
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of, language_of
from ..handed_out import patches_of_table
from ..plans import Proposal, require_fitting
from ..reflection import is_listed_in_its_module, tied_to_its_file
from ..sites import Choice, Sites, sites_of_each
from ..writer import require_own
from .annotating import annotated
from .arranging import arranged
from .doubts import doubts
from .own_module import module_names_compared
from .paths import move_path, outside, require_place
from .prose import with_new_paths
from .registries import collected_among, is_collected
from .relocation import Relocation
from .stubs import moved_declarations
from .transfer import Transfer


async def move_symbols(ctx: Context, targets: Sequence[Target], destination: str, choice: Choice) -> Proposal:
    old, namespaces = targets[0].source, await namespaces_of(ctx)
    top = _top_level(ctx, targets)
    new = await in_thread(_destination, ctx, namespaces, top, old, destination)
    names = unique(target.symbol.name for target in targets)
    if not namespaces.source(new) and await in_thread(_is_its_module, namespaces, old, names):
        proposal = await move_path(ctx, ctx.relative(old.path), destination, choice)
        return proposal._replace(notes=[f"{names[0]} is all that the file exports, so the file moved", *proposal.notes])
    importers = await imports_of(ctx, [old.path])
    sources = unique(at.source for at in importers.items)
    move = await in_thread(Relocation, namespaces, top, old, new, sources, ctx.relative)
    sites = dict(zip(targets, await sites_of_each(ctx, targets, choice), strict=True))
    taken = await in_thread(_taken, move, names)
    inference = Inference(await hierarchy_of(ctx))
    tied = await in_thread(lambda: [gap for target in targets for gap in tied_to_its_file(inference, target)])
    move.reached = reached = [
        target.symbol.name
        for target, one in sites.items()
        if await in_thread(_may_be_read, move, inference, target, one, taken)
        or await _unfollowed(ctx, move, one.rows.items, taken)
    ]
    transfer = await in_thread(arranged, move, inference, names)
    helpers = [name for name in transfer.cargo.names if name not in names]
    if collected := await in_thread(collected_among, inference, old, helpers):
        move.reached = reached = [*reached, *collected]
        transfer = await in_thread(arranged, move, inference, names)
    typed = await annotated(ctx, move, transfer)
    if typed.items:  # the types may need imports too
        listing = Namespaces(namespaces.catalog, with_files(namespaces.snapshot, typed.items))
        move = await in_thread(Relocation, listing, top, typed.items[0], new, sources, ctx.relative)
        move.reached = reached
        transfer = await in_thread(arranged, move, inference, names)
    tied += await in_thread(list, patches_of_table(inference, old, transfer.cargo.names))
    stubs = await in_thread(moved_declarations, move, transfer)
    changes = await in_thread(_changes, ctx, namespaces, [*transfer.results.values(), *stubs.items])
    left = doubts(move, transfer, importers.items)
    compared = module_names_compared(move, inference, transfer.cargo.names)
    gaps = await in_thread(gathered, chain(transfer.gaps, typed.gaps, stubs.gaps, left, compared))

    offered = await in_thread(lambda: transfer.still_offered)
    rows = [row for t, one in sites.items() if t.symbol.name not in offered for row in one.doubtful]
    doubtful = await _unfollowed(ctx, move, rows, taken)
    found = merged([importers, *(one.rows.with_items(()) for one in sites.values())]).with_items(changes, *gaps, *tied)
    prose = (at for one in sites.values() for at, other in one.left if other.reason in ("comment", "string", "text"))
    # What a package's front still offers is best taken from there.
    renamed = [name for name in names if not (move.is_front and name in offered)]
    mentions = [at for at in prose if at not in taken and at.text in renamed and _names_old_module(move, at)]
    found = found.with_items(found.items, *outside(choice.scope, found, (old.path, new)))
    is_left_alone = any(other.reason == "scope" for one in sites.values() for _, other in one.left)
    proposal = Proposal(
        f"move {some(names, 6)} from {ctx.relative(old.path)} to {ctx.relative(new)}",
        found,
        name=names[0],
        at_risk=(),
        mentions=mentions,
        importers=Found(),
        doubtful=doubtful,
        notes=list(transfer.notes()),
        is_accounted=True,
        outcome="" if is_left_alone else _outcome(transfer, names, ctx.relative(old.path)),
    )
    return await with_new_paths(ctx, proposal, old.path, move.new_spellings(renamed), choice)


def _taken(move: Relocation, names: Sequence[str]) -> set[Location]:
    """Where other files take them, under any name that they are exported by."""
    publics = unique(public for name in names for public in (name, *move.top.public_names(move.old, name)) if public)
    return {one.location for public in publics for one in move.takings.of(public)}


def _is_its_module(namespaces: Namespaces, source: Source, names: Sequence[str]) -> bool:
    """As after `module.exports = name`, with no other export."""
    exports = namespaces.scopes(source).facts.exports
    return [one.name for one in exports] == list(names) and all(is_whole_export(source, one.span) for one in exports)


def _names_old_module(move: Relocation, mention: Location) -> bool:
    """Not where an import names a package that only has the module's last name."""
    imported = literals.imported_from(*mention) if move.old_dotted else None
    is_package = imported is not None and move.old_dotted.startswith(".".join(imported) + ".")
    return not is_package and symbol_text.follows(mention, module_word(move.old.path))


def _outcome(transfer: Transfer, names: Sequence[str], old: str) -> str:
    if transfer.is_still_taken or any(name in transfer.kept for name in names):
        return ""
    is_imported_back = any(name in transfer.cargo.staying_uses for name in names)
    rest = "which imports the moved code for its own use" if is_imported_back else "and there is no re-export"
    return f"no code takes {some(names, 6)} from {old} any more, {rest}"


def _may_be_read(move: Relocation, inference: Inference, target: Target, sites: Sites, taken: set[Location]) -> bool:
    """By code that no row shows: through a variable, a registry, a list of names or generated code."""
    word, family = module_word(move.old.path), family_of(move.old.path)
    strings = (at for at, other in sites.left if other.reason == "string" and family_of(at.path) == family)
    if any(at not in taken and symbol_text.follows(at, word) for at in strings):
        return True
    prose = (at for at, other in sites.left if other.reason in ("comment", "string") and family_of(at.path) == family)
    if any(is_taken_in_example(at, word) for at in prose) or is_collected(inference, target):
        return True
    others = (at for at, other in sites.left if other.reason == "symbol")
    readers = [at.source for at in (*others, *(row.location for row in sites.doubtful)) if is_member(*at)]
    return bool(readers and move.takings.is_handed_around(readers)) or is_listed_in_its_module(inference, target)


def _top_level(ctx: Context, targets: Sequence[Target]) -> TopLevel:
    old = targets[0].source
    if len(paths := unique(ctx.relative(target.source.path) for target in targets)) > 1:
        raise BridgeError(f"The symbols are in {some(paths)}. Move those of one file at a time.")
    require_own(ctx, [old.path])
    if not (top := top_level_of(old.path)):
        raise BridgeError(f"Symbols can be moved in Python, TypeScript and JavaScript. Move {paths[0]} as a whole.")
    if nested := [target.symbol for target in targets if target.symbol.parents or target.symbol.local]:
        raise BridgeError(f"{nested[0].qualified} is not at the top level of its file. Move what holds it.")
    return top


def _destination(ctx: Context, namespaces: Namespaces, top: TopLevel, old: Source, given: str) -> str:
    new = ctx.path(given)
    if new == old.path:
        raise BridgeError(f"It is in {ctx.relative(new)} already.")
    if os.path.isdir(new) or given.endswith(("/", os.sep)) or not can_hold(old.path, new):
        raise BridgeError(f"Give a {os.path.splitext(old.path)[1]} file to move it to. A new one is created.")
    require_place(ctx, new)
    if os.path.lexists(new) and not namespaces.source(new):
        raise BridgeError(f"{ctx.relative(new)} is ignored, or is not text.")
    if rival := rival_module(new):
        raise BridgeError(f"{ctx.relative(new)} would be imported by the same name as {ctx.relative(rival)}.")
    for source in filter(None, (old, namespaces.source(new))):
        facts = namespaces.scopes(source).facts
        if facts.broken or facts.problem:
            raise BridgeError(f"{ctx.relative(source.path)} has a syntax error. Fix that first.")
        if top.items(source) and not top.is_module(source):
            raise BridgeError(f"{ctx.relative(source.path)} is a script with global names, which can import nothing.")
    return new


def _changes(ctx: Context, namespaces: Namespaces, results: Sequence[Source]) -> list[FileEdit]:
    latest, changes = {result.path: result for result in results}, []
    if created := [path for path in latest if path not in namespaces.snapshot.entries]:
        latest |= {one.path: one for one in with_listed_modules(with_files(namespaces.snapshot, results), created)}
    for path, result in latest.items():
        source = namespaces.source(path)
        edits = edits_between(source or Source(path, b""), result)
        if source and not edits:
            continue
        language = language_of(path) if top_level_of(path) else None
        if language and parse(result, language).broken and not (source and namespaces.scopes(source).facts.broken):
            raise BridgeError(f"Refused: the move would leave a syntax error in {ctx.relative(path)}.")
        if source:
            require_fitting(b"".join(edit.data for edit in edits).decode(errors="ignore"), source)
        changes.append(FileEdit(source, path, edits))
    return changes


async def _unfollowed(
    ctx: Context, move: Relocation, rows: Sequence[Reference], taken: set[Location]
) -> list[Reference]:
    """The uses that may reach the symbol through its old module in a way that has no rewriting.

    A bare name comes from an import, and a member of another module from that module's, so both are followed.
    """
    namespaces, old, takings = move.namespaces, move.old, move.takings
    rows = [row for row in rows if row.location.source != old and row.location not in taken]
    words = {word.location: word for word in await occurrences_at(ctx, (row.location for row in rows))}

    def is_left(row: Reference) -> bool:
        word, (source, span) = words[row.location], row.location
        if family_of(source.path) != family_of(old.path):
            return not row.confirmed
        if word.in_import or any(export.span.covers(span) for export in word.facts.exports):
            return not row.confirmed and word.in_import
        if not word.in_code:
            is_bare = not word.in_comment and not row.confirmed and not symbol_text.follows(row.location, "")
            return is_bare and (not move.top.HAS_LIVE_BINDINGS or takings.is_imported_whole)
        if not word.is_member or symbol_text.is_of_import(row.location):
            return False
        if move.top.HAS_LIVE_BINDINGS and not row.confirmed and not takings.is_imported_whole:
            return False
        accesses = namespaces.catalog.usage(source, (span,)).accesses
        receiver = next((access.receiver for access in accesses if access.name_span == span), ())
        meanings = namespaces.dotted(source, receiver, span.start) if receiver else ()
        return not any(isinstance(one, Module) and old.path not in one.paths for one in meanings)

    return await in_thread(lambda: list(filter(is_left, rows)))
