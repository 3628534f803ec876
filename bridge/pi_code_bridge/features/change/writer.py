"""Applies a stored plan: the only code that writes to the user's project."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import anyio.to_thread

from ...core.errors import BridgeError
from ...core.words import some
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.paths import ancestors, is_inside, is_installed
from . import store
from .journal import Journal, Undone, content
from .store import Step, StoredPlan

_INSTALL_MARKERS = ("pyvenv.cfg", "conda-meta", ".cargo-checksum.json")
_VENDOR_MARKERS = ("modules.txt", "autoload.php", "bundle")
_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})


class Applied(NamedTuple):
    plan: StoredPlan
    recovered: Undone | None  # an interrupted refactor that was undone first


def require_own(ctx: Context, paths: Iterable[str]) -> None:
    """Refuses what is not the project's own source."""
    root = ctx.workspace.root
    for path in map(os.path.realpath, paths):
        if not is_inside(path, root):
            raise BridgeError(f"Refused: this would change {path}, which is outside the project {root}.")
        for folder in (folder for folder in ancestors(path) if len(folder) > len(root)):
            name = os.path.basename(folder).lower()
            markers = (*_INSTALL_MARKERS, *_VENDOR_MARKERS * (name == "vendor"))
            if is_installed(name) or any(os.path.exists(os.path.join(folder, marker)) for marker in markers):
                raise BridgeError(f"Refused: this would change {ctx.relative(path)}, an installed dependency.")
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
    paths = [path for step in plan.steps for path in step.paths]
    await ctx.host.lock_files([*paths, *await in_thread(journal.paths)])

    def write() -> Undone | None:
        with journal.exclusive():
            recovered = journal.recover()
            try:
                if recovered and recovered.failed:
                    raise BridgeError("Nothing was applied.")
                store.load(workspace, plan_id)  # a parallel call may have applied it
                require_own(ctx, paths)
                _require_current(ctx, plan)
                _require_writable(ctx, plan.steps)
                journal.write(plan.steps)
            except BridgeError as error:
                raise BridgeError(
                    f"{error}{f' An interrupted refactor was undone: {recovered}.' * bool(recovered)}"
                ) from None
            store.spend(workspace, plan_id)
            return recovered

    # Unlike `in_thread`, this waits out an abort, so the caller always learns the outcome.
    return Applied(plan, await anyio.to_thread.run_sync(write))


def _is_current(step: Step) -> bool:
    try:
        if step.new_path not in (None, step.old_path) and content(step.new_path) is not None:
            return False
        return not step.old_path or content(step.old_path) == step.before
    except OSError:
        return False


def _require_current(ctx: Context, plan: StoredPlan) -> None:
    stale = [step.paths[-1] for step in plan.steps if not _is_current(step)]
    if plan.name and not stale:
        uses = use_counts(ctx.workspace.tree.snapshot(), plan.name)
        stale = [path for path, now in uses.items() if now > plan.uses.get(path, 0)]
    if stale:
        files = some([ctx.relative(path) for path in stale])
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
