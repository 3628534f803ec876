"""Applies a stored plan: the only code that writes to the user's project."""

import os
import stat
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import anyio.to_thread

from ...analysis.changes.files import FileChange
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.source import Source
from ...core.words import some
from ...syntax.names import occurrences
from ...workspace.checkout import is_linked_worktree
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.paths import ancestors, is_inside, is_installed
from ...workspace.reading import Unreadable, source_of
from . import store
from .journal import Journal, Undone
from .move_contents import files_under, read_any, remove_emptied
from .steps import Step
from .store import StoredEdit, StoredPlan

_INSTALL_MARKERS = ("pyvenv.cfg", "conda-meta", ".cargo-checksum.json")
_VENDOR_MARKERS = (*_INSTALL_MARKERS, "modules.txt", "autoload.php", "bundle")
_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})


class Applied(NamedTuple):
    plan: StoredPlan
    steps: Sequence[Step]
    recovered: Undone | None  # an interrupted refactor that was undone first


def require_own(ctx: Context, paths: Iterable[str]) -> None:
    """Refuses what is not the project's own source."""
    root = ctx.workspace.root
    for path in map(os.path.realpath, paths):
        if not is_inside(path, root):
            raise BridgeError(f"Refused: this would change {path}, which is outside the project {root}.")
        for folder in (folder for folder in ancestors(path) if len(folder) > len(root)):
            name = os.path.basename(folder).lower()
            markers = _VENDOR_MARKERS if name == "vendor" else _INSTALL_MARKERS
            if is_installed(name) or any(os.path.exists(os.path.join(folder, marker)) for marker in markers):
                raise BridgeError(f"Refused: this would change {ctx.relative(path)}, an installed dependency.")
            if is_linked_worktree(folder):
                raise BridgeError(f"Refused: this would change {ctx.relative(path)}, which is in another worktree.")
            if name in _VERSION_CONTROL:
                raise BridgeError(f"Refused: this would change {ctx.relative(path)}, which is version control data.")


def use_counts(snapshot: Snapshot, name: str) -> dict[str, int]:
    sources = snapshot.containing(name.encode(errors="replace")).items if name else ()
    return {source.path: uses for source in sources if (uses := len(occurrences(source, name)))}


async def apply(ctx: Context, plan_id: str, accept_partial: bool) -> Applied:
    workspace, journal = ctx.workspace, Journal(ctx)
    plan = await in_thread(store.load, workspace, plan_id)
    if plan.gaps and not accept_partial:
        raise BridgeError(f"Nothing was written: {plan_id} is partial", gaps=plan.gaps, cure="accept_partial")
    await ctx.host.lock_files([*plan.paths, *await in_thread(journal.paths)])

    def write() -> Applied:
        with journal.exclusive():
            recovered = journal.recover()
            try:
                if recovered and recovered.failed:
                    raise BridgeError("Nothing was applied.")
                store.load(workspace, plan_id)  # a parallel call may have applied it
                steps = steps_for(ctx, plan)
                _require_no_new_use(ctx, plan)
                _require_writable(ctx, steps)
                journal.write(steps)
            except BridgeError as error:
                if recovered:
                    raise BridgeError(f"{error} {recovered.notice}") from None
                raise
            store.spend(workspace, plan_id)
            remove_emptied(steps, workspace.root, ctx.cwd)
            return Applied(plan, steps, recovered)

    # Unlike `in_thread`, this waits out an abort, so the caller always learns the outcome.
    return await anyio.to_thread.run_sync(write)


def changes_made(steps: Iterable[Step]) -> list[FileChange]:
    def text(path: str | None, stored: bytes) -> Source | None:
        try:
            return source_of(path, stored) if path else None
        except Unreadable:
            return None

    return [FileChange(s.old_path, s.new_path, text(s.old_path, s.before), text(s.new_path, s.after)) for s in steps]


def steps_for(ctx: Context, plan: StoredPlan) -> list[Step]:
    """The plan's edits, made on the files as they are now. It belongs in a thread."""
    require_own(ctx, plan.paths)
    steps = {file.new_path or file.old_path or "": _step(file) for file in plan.files}
    _refuse_stale(ctx, [path for path, step in steps.items() if not step])
    return [step for step in steps.values() if step]


def _step(file: StoredEdit) -> Step | None:
    """None if the file has changed, or its new path is taken."""
    try:
        source = read_any(file.old_path) if file.old_path else None
        mode = stat.S_IMODE(os.stat(source.path).st_mode) if source else 0
    except (OSError, Unreadable):
        return None
    if source and source.digest != file.digest:
        return None
    result = FileEdit(source, file.new_path, file.edits).result()
    step = Step(file.old_path, file.new_path, source.stored if source else b"", result.stored if result else b"", mode)
    return step if step.finds(step.before) else None


def _require_no_new_use(ctx: Context, plan: StoredPlan) -> None:
    if plan.name:
        uses = use_counts(ctx.workspace.tree.snapshot(), plan.name)
        _refuse_stale(ctx, [path for path, now in uses.items() if now > plan.uses.get(path, 0)])
    if plan.folder:
        _refuse_stale(ctx, sorted(set(files_under(plan.folder)).difference(plan.paths)))


def _refuse_stale(ctx: Context, paths: list[str]) -> None:
    if paths:
        files = some([ctx.relative(path) for path in paths])
        raise BridgeError(f"Nothing was written: the plan is stale, as {files} changed after it was made. Plan again.")


def _require_writable(ctx: Context, steps: Iterable[Step]) -> None:
    for step in steps:
        needed = [step.old_path] if step.old_path else []
        if step.old_path != step.new_path:
            needed += [next(filter(os.path.exists, ancestors(os.path.dirname(path)))) for path in step.paths]
        for path in needed:
            # `access` alone lets root through.
            if not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
                raise BridgeError(f"Nothing was written: {ctx.relative(path)} is read-only. Make it writable first.")
