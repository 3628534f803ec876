"""Moves a file, with the imports that name it."""

import os

from ...analysis.catalog import with_facts
from ...analysis.changes.dependents import imports_of
from ...analysis.occurrences import occurrences_of
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found, merged
from ...core.source import Location, Source
from ...core.symbols import Facts
from ...lsp import edits
from ...syntax.imports import dotted, resolve_import
from ...syntax.readings import is_in_path
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from .plans import Edited, Proposal, required
from .steps import Step
from .writer import require_own


async def move_file(ctx: Context, given: str, destination: str) -> Proposal:
    if os.path.islink(os.path.join(ctx.cwd, given)) or os.path.isdir(ctx.existing(given)):
        raise BridgeError(f"{given} is a folder or a symlink, and move_file moves one plain file.")
    source, path = await ctx.source(given), ctx.new_path(destination)
    if os.path.isdir(path) or destination.endswith(("/", os.sep)):
        path = os.path.join(ctx.path(destination), os.path.basename(source.path))
    if path in Step(source.path, path).present():
        raise BridgeError(f"{ctx.relative(path)} exists already. Give another path as newName.")
    require_own(ctx, (source.path, path))
    title = f"move {ctx.relative(source.path)} to {ctx.relative(path)}"
    files = required(await edits.will_rename(ctx, source, path), title)
    importers = await imports_of(ctx, [source.path], [path])
    language, stem = language_of(path), os.path.basename(source.path).split(".")[0]
    if language and language.dotted and stem != "__init__" and os.path.dirname(path) != os.path.dirname(source.path):
        files = await _with_dotted_imports(ctx, files, importers, source, path)
    edited = Edited(files.items)
    words = (
        word for word in (await occurrences_of(ctx, stem, source.path)).items if not word.in_code and not word.in_import
    )
    prose = await in_thread(lambda: [w.location for w in words if w.location not in edited and is_in_path(w.location)])
    return Proposal(title, files, name=stem, at_risk=(), mentions=prose, importers=importers)


async def _with_dotted_imports(
    ctx: Context, files: Found[FileEdit], importers: Found[Location], moved: Source, path: str
) -> Found[FileEdit]:
    """Adds edits for the files that the server left as they were."""
    snapshot = await ctx.snapshot()
    served = [file for file in files.items if file.edits]
    sources = {moved, *(at.source for at in importers.items)}.difference(file.source for file in served)
    parsed = await with_facts(ctx, importers.with_items(sources))

    def edit(source: Source, facts: Facts) -> FileEdit:
        if source == moved:
            return FileEdit(moved, path, tuple(dotted.in_moved_file(moved, facts, path)))
        naming = (one for one in facts.imports if moved.path in resolve_import(snapshot, source, one))
        changes = (change for one in naming for change in dotted.in_importer(source, facts, one, moved.path, path))
        return FileEdit(source, source.path, tuple(changes))

    ours = await in_thread(lambda: [edit(*pair) for pair in parsed.items])
    return merged([files.with_items(served), parsed.with_items(ours)])
