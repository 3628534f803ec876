"""Moves a file or a folder."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence

from ....analysis.catalog import Catalog
from ....analysis.changes.importers import imports_of
from ....analysis.namespaces import Namespaces, namespaces_of
from ....analysis.occurrences import occurrences_of
from ....core.edits import FileEdit, TextEdit
from ....core.errors import BridgeError
from ....core.found import Found, merged, unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source, Span
from ....lsp import edits
from ....syntax.modules import edits_between
from ....syntax.moving import files
from ....syntax.moving.go_files import files_along
from ....syntax.moving.loggers import loggers_left
from ....syntax.moving.moves import Moves, gathered, with_files
from ....syntax.moving.packaging import with_listed_modules
from ....syntax.moving.warning_filters import filters_left
from ....syntax.readings import names_file
from ....workspace.context import Context, in_thread
from ....workspace.languages import language_of
from ....workspace.paths import ancestors, is_inside
from ..move_contents import CACHES, files_under, read_any
from ..plans import Edited, Proposal, required
from ..rename.markup import with_global_tags
from ..sites import Choice
from ..steps import Step
from ..writer import require_own
from .go_members import exported_members
from .module_objects import lost_attributes
from .prose import with_new_paths
from .runner_context import changed_for_files
from .startup import cycles_of_new_packages, packages_left, reads_of_unfinished_package

_MAX_FILES = 2000


async def move_path(ctx: Context, given: str, destination: str, choice: Choice) -> Proposal:
    if os.path.islink(os.path.join(ctx.cwd, given.rstrip("/"))):
        raise BridgeError(f"{given} is a symlink. Move the file or folder that it leads to.")
    old = ctx.existing(given)
    new = _destination(ctx, old, destination)
    title = f"move {ctx.relative(old)} to {ctx.relative(new)}"
    paths = await in_thread(_paths, ctx, old, new)
    snapshot, facts = await ctx.snapshot(), ctx.workspace.service(Catalog).facts
    paths |= await in_thread(files_along, Moves(snapshot, snapshot, facts, old, new, paths))
    moving = await in_thread(lambda: [read_any(path) for path in paths])
    importers = await imports_of(ctx, paths)
    made = files.packages_for(snapshot, old, new, paths)
    after = with_files(snapshot, [*made, *(Source(paths[one.path], one.data) for one in moving)], paths)
    moves = Moves(snapshot, after, facts, old, new, paths)
    exported = await exported_members(ctx, moves, choice)
    moves.ahead = exported.files.items
    concerned = await in_thread(files.concerned, moves)
    importing = unique(at.source for at in importers.items)
    names = await in_thread(files.module_names, moves, importing)
    results = await in_thread(files.rewritten, moves, concerned, importing, names)
    settled = with_files(after, (one for path, one in results.items() if path not in paths)) if made else after
    results |= {one.path: one for one in with_listed_modules(settled, (one.path for one in made))}

    moves.gaps += await in_thread(_python_doubts, await namespaces_of(ctx), moves, importers.items, results, names)

    def changes() -> Iterator[FileEdit]:
        for source in unique((*moving, *filter(None, map(moves.source, results)))):
            own = edits_between(source, results.get(source.path, source))
            if own or source.path in paths:
                yield FileEdit(source, moves.of(source.path), own)
        yield from (FileEdit(None, one.path, (TextEdit(Span(0, 0), one.data),)) for one in made)

    basis: Found[FileEdit] = merged([importers.with_items(()), exported.files.with_items(())])
    found = basis.with_items(await in_thread(lambda: list(changes())), *gathered(moves.gaps))
    found, left = await with_global_tags(ctx, found, paths), None
    if not all(map(files.follows_imports, paths)):
        found, left = await _with_server(ctx, found, moves, title), importers
    found = found.with_items(found.items, *outside(choice.scope, found, paths))
    stem = os.path.basename(old).split(".")[0]
    mentions = await _mentions(ctx, stem, old, found) if stem else []
    proposal = Proposal(
        title,
        found,
        name=stem,
        at_risk=files.neighbours(moves),
        mentions=mentions,
        importers=left or Found(),
        doubtful=exported.doubtful,
        folder=old if moves.is_folder else "",
        notes=[*moves.notes, *exported.notes],
        is_accounted=exported.is_accounted and not left,
    )
    spellings = {ctx.project_path(old): ctx.project_path(new)} if old in paths else {}
    if names and names[1] and "." in names[0]:  # a bare name may be any word
        spellings[names[0]] = names[1]
    home = next((path for path in paths if language_of(path)), old)
    return await with_new_paths(ctx, proposal, home, spellings, choice)


def _python_doubts(
    before: Namespaces,
    moves: Moves,
    importers: Sequence[Location],
    results: Mapping[str, Source],
    names: tuple[str, str | None] | None,
) -> list[Gap]:
    """`results` are by the old paths."""
    if not any(path.endswith(".py") for path in moves.files):
        return []
    changed = (Source(moves.of(path), result.data) for path, result in results.items())
    after = Namespaces(before.catalog, with_files(moves.after, changed))
    of_tests = list(gathered(changed_for_files(before, after, moves.files)))
    old = os.path.join(moves.old, "__init__.py") if moves.is_folder else moves.old
    if not (new := moves.files.get(old)):
        return of_tests
    moved = filter(None, map(before.source, moves.files))
    return [
        *of_tests,
        *cycles_of_new_packages(before, after, old, new),
        *reads_of_unfinished_package(before, after, old, new),
        *packages_left(before, after, old, new),
        *lost_attributes(before, after, (old, new), importers, {moves.of(path): path for path in results}),
        *(filters_left(before.snapshot, names[0], names[1] or "", results) if names else ()),
        *(loggers_left(before.snapshot, moved, names[0], names[1] or "") if names else ()),
    ]


def outside(scope: str | None, found: Found[FileEdit], own: Collection[str]) -> tuple[Gap, ...]:
    """A move cannot leave out some of what leads to it, so edits beyond the scope stand in the way."""
    paths = (file.source.path for file in found.items if file.source and file.source.path not in own)
    return gaps_at("edits_outside_scope", (path for path in paths if scope and not is_inside(path, scope)))


def _destination(ctx: Context, old: str, given: str) -> str:
    new = ctx.new_path(given)
    is_recased = new != old and new.casefold() == old.casefold()
    is_vacant = (
        os.path.isdir(old) and os.path.isdir(new) and not given.endswith(("/", os.sep)) and not any(files_under(new))
    )
    names_folder = given.endswith(("/", os.sep)) and not os.path.isdir(old)
    if not is_recased and new != old and (names_folder or (os.path.isdir(new) and not is_vacant)):
        new = os.path.join(ctx.path(given), os.path.basename(old))
    if new == old:
        raise BridgeError(f"{ctx.relative(old)} is there already.")
    if is_inside(new, old) or is_inside(ctx.workspace.root, old):
        raise BridgeError(f"{ctx.relative(old)} cannot move into itself.")
    if new in Step(old, new).present() and not is_vacant:
        raise BridgeError(f"{ctx.relative(new)} exists already. Give another path.")
    require_place(ctx, new)
    require_own(ctx, (old,))
    return new


def require_place(ctx: Context, path: str) -> None:
    require_own(ctx, (path,))
    if not os.path.isdir(nearest := next(filter(os.path.exists, ancestors(os.path.dirname(path))))):
        raise BridgeError(f"{ctx.relative(nearest)} is a file, so nothing can be put in it.")


def _paths(ctx: Context, old: str, new: str) -> dict[str, str]:
    if not os.path.isdir(old):
        paths = {old: new} | files.companions(old, new)
        if taken := [to for path, to in paths.items() if to in Step(path, to).present()]:
            raise BridgeError(f"{ctx.relative(taken[0])} exists already. Give another path.")
        return paths
    paths = {}
    for folder, folders, names in os.walk(old):
        folders[:] = sorted(name for name in folders if name not in CACHES)
        inside = [os.path.join(folder, name) for name in (*folders, *sorted(names))]
        if links := [path for path in inside if os.path.islink(path)]:
            raise BridgeError(f"{ctx.relative(links[0])} is a symlink, which a move cannot take along.")
        require_own(ctx, inside[: len(folders)])
        paths |= {path: new + path[len(old) :] for path in inside[len(folders) :]}
        if len(paths) > _MAX_FILES:
            raise BridgeError(f"{ctx.relative(old)} holds over {_MAX_FILES:,} files. Move its folders one by one.")
    if not paths:
        raise BridgeError(f"{ctx.relative(old)} holds no files.")
    return paths


async def _with_server(ctx: Context, ours: Found[FileEdit], moves: Moves, title: str) -> Found[FileEdit]:
    """For a language whose imports only its server can rewrite."""
    if moves.is_folder:
        left = [path for path in moves.files if not files.follows_imports(path)]
        return ours.with_items(ours.items, *gaps_at("imports_not_followed", left))
    served = required(await edits.will_rename(ctx, await ctx.source(moves.old), moves.new), title)
    taken = {file.source for file in served.items if file.edits}
    rest = ours.with_items(file for file in ours.items if file.source not in taken)
    return merged([served.with_items(file for file in served.items if file.edits), rest])


async def _mentions(ctx: Context, stem: str, path: str, found: Found[FileEdit]) -> list[Location]:
    """Prose that still has the file's name after its folder's, or with its extension."""
    words, edited = await occurrences_of(ctx, stem, path), Edited(found.items)
    prose = (word.location for word in words.items if not word.in_code and not word.in_import)
    return await in_thread(lambda: [at for at in prose if at not in edited and names_file(at, path)])
