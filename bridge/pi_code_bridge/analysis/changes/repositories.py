"""The files that differ between two states of a repository, with the text of both."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.context import Context, Workspace, concurrently, in_thread
from ...workspace.files import Snapshot
from ...workspace.git import Repository, Version, Versions
from ...workspace.languages import language_of
from ...workspace.paths import ancestors, is_inside, nearest_with
from ...workspace.reading import Unreadable, read_source, source_of
from .files import FileChange, lines_of
from .status import status_of

Side = Literal["committed", "staged", "working"]
MAX_CHANGED_FILES = 10_000
_MAX_RENAME_PAIRS = 10_000
_LINK = "symlink or submodule"
_WITHHELD = "git has no readable copy within the limits on size"


class Changes(NamedTuple):
    found: Found[FileChange]
    base: str | None  # the commit that is compared with; None before the first one
    others: int  # files in scope that differ only where this comparison does not look


class _Nested:
    """The folders of the project that are repositories. Only a new path can add one."""

    def __init__(self, workspace: Workspace) -> None:
        self._tree = workspace.tree
        self._known: tuple[int, Collection[str]] = (-1, ())

    def tops(self) -> list[str]:
        arrivals, folders = self._known
        if arrivals != self._tree.arrivals:
            arrivals, folders = self._tree.arrivals, _folders(self._tree.snapshot())
        tops = [folder for folder in folders if os.access(folder + os.sep + ".git", os.F_OK)]
        self._known = arrivals, tops
        return tops


def _folders(snapshot: Snapshot) -> set[str]:
    lowest = {path.rpartition(os.sep)[0] for path in snapshot.entries}
    for folder in list(lowest):
        while len(folder) > len(snapshot.root) and (folder := folder.rpartition(os.sep)[0]) not in lowest:
            lowest.add(folder)
    return lowest


async def repositories(ctx: Context, scope: str | None = None) -> list[str]:
    """The repository that holds the scope, if there is one, then those nested in the scope."""
    await ctx.snapshot()
    root = ctx.workspace.root
    scope = scope or root

    def find() -> list[str]:
        own = nearest_with(scope, [".git"])
        # One above the project, such as the home folder's, is not about this project.
        owns = [own] if own and (is_inside(own, root) or not is_inside(scope, root)) else []
        nested = ctx.workspace.service(_Nested).tops()
        return owns + sorted(top for top in nested if top != own and scope in ancestors(top))

    return await in_thread(find)


async def changes_in(
    ctx: Context, top: str, sides: tuple[Side, Side], scope: str | None = None, base: str | None = None
) -> Changes:
    """`base` stands in for HEAD, from where the present branch left it."""
    status, snapshot = status_of(ctx, top), await ctx.snapshot()
    repository, state, gaps = status.repository, await status.state(ctx), []
    if base is not None:
        state = await repository.against(await repository.fork_point(await repository.commit(base)), state)
    elif (recorded := await _recorded_commit(ctx, top, sides)) and recorded != state.head:
        if await repository.has_commit(recorded):
            state, sides = await repository.against(recorded, state), ("committed", sides[1])
        else:
            gaps.append(Gap("not_compared", (top,), detail="it lacks the commit that its outer repository records"))
    in_scope = {path: v for path, v in state.paths.items() if not scope or is_inside(path, scope)}
    pairs = {path: (getattr(v, sides[0]), getattr(v, sides[1])) for path, v in in_scope.items()}
    # Files that an install left untracked, for want of an ignore rule, are no part of the project.
    installed = {p for p, v in in_scope.items() if not (v.committed or v.staged) and _is_unlisted(p, snapshot)}
    pairs = {p: (a, b) for p, (a, b) in pairs.items() if (a != b or in_scope[p].unmerged) and p not in installed}
    if len(pairs) > MAX_CHANGED_FILES:
        raise BridgeError(f"{len(pairs):,} files differ, and the limit is {MAX_CHANGED_FILES:,}. Give a scope.")
    blobs = await status.blobs({v.blob for pair in pairs.values() for v in pair if v and v.blob and v.is_file})

    def load() -> list[FileChange]:
        loaded = (_loaded(path, *pair, in_scope[path], blobs) for path, pair in sorted(pairs.items()))
        return sorted(_with_renames([change for change in loaded if change]), key=lambda change: change.path)

    changes = await in_thread(load)
    unread = [c for c in changes if language_of(c.path) and not (c.before or c.after) and c.note != _LINK]
    gaps += [Gap("not_compared", (change.path,), detail=change.note) for change in unread]
    if filtered := await repository.filtered(pairs):
        gaps.append(Gap("filters_not_run", tuple(filtered)))
    return Changes(Found(changes, tuple(gaps)), state.head, len(in_scope) - len(pairs) - len(installed))


async def _recorded_commit(ctx: Context, top: str, sides: tuple[Side, Side]) -> str:
    """Where a submodule was, for the repository around it. What is committed in it since is still a change."""
    outer = nearest_with(os.path.dirname(top), [".git"])
    if not outer or outer == top or not is_inside(outer, ctx.workspace.root):
        return ""
    repository = Repository(outer)
    staged = await repository.recorded(top, "")
    if not staged or sides[0] == "staged":
        return staged
    committed = await repository.recorded(top, await _recorded_commit(ctx, outer, sides) or "HEAD")
    return "" if sides[1] == "staged" and staged == committed else committed


async def uncommitted(ctx: Context) -> dict[str, Changes]:
    """HEAD against the disk, for each repository of the project."""
    tops = await repositories(ctx)
    found = await concurrently(lambda top: changes_in(ctx, top, ("committed", "working")), tops)
    return dict(zip(tops, found, strict=True))


def _is_unlisted(path: str, snapshot: Snapshot) -> bool:
    return is_inside(path, snapshot.root) and path not in snapshot.entries and not os.path.islink(path)


def _text(path: str, version: Version | None, blobs: dict[str, bytes]) -> Source | str | None:
    """The text, or the reason why there is none."""
    if not version or not version.is_file:
        return version and _LINK
    if version.blob and version.blob not in blobs:
        return _WITHHELD
    try:
        return source_of(path, blobs[version.blob]) if version.blob else read_source(path)
    except Unreadable as error:
        return error.reason


def _loaded(
    path: str, old: Version | None, new: Version | None, versions: Versions, blobs: dict[str, bytes]
) -> FileChange | None:
    before, after = _text(path, old, blobs), _text(path, new, blobs)
    paths = (path if old else None), (path if new else None)
    if isinstance(before, str) or isinstance(after, str):
        return FileChange(*paths, None, None, after if isinstance(after, str) else str(before))
    note = "unmerged" if versions.unmerged else f"mode {new.mode[3:]}" if old and new and old.mode != new.mode else ""
    if before and after and before != after and lines_of(before) == lines_of(after):
        note = note or "line ends only"
    return FileChange(*paths, before, after, note) if before != after or note else None


def _with_renames(changes: list[FileChange]) -> Iterator[FileChange]:
    """Pairs a deleted file with an added one that shares half its lines. git would not see a plain `mv`."""
    deleted = [change.before for change in changes if change.before and change.before.data and not change.new_path]
    added = [change.after for change in changes if change.after and deleted and not change.old_path]
    lines = {source: Counter(filter(bytes.strip, lines_of(source))) for source in (*deleted, *added)}
    if len(deleted) * len(added) <= _MAX_RENAME_PAIRS:
        pairs = [(old, new) for old in deleted for new in added]
    else:
        by_name = {os.path.basename(source.path): source for source in added}
        pairs = [(old, new) for old in deleted if (new := by_name.get(os.path.basename(old.path)))]
    shares = {(a, b): (lines[a] & lines[b]).total() / max(1, lines[a].total(), lines[b].total()) for a, b in pairs}
    taken: set[str] = set()
    for old, new in sorted((pair for pair in pairs if shares[pair] >= 0.5), key=lambda pair: -shares[pair]):
        if taken.isdisjoint((old.path, new.path)):
            taken.update((old.path, new.path))
            yield FileChange.between(old, new)
    yield from (change for change in changes if change.path not in taken)
