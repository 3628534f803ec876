"""git's view of a repository, asked again only about what may have changed since."""

import os
from collections.abc import Collection
from typing import NamedTuple

from ...workspace.checkout import ask_git, fields
from ...workspace.context import Context, Workspace, in_thread
from ...workspace.files import Snapshot
from ...workspace.git import Repository, State
from ...workspace.paths import is_inside
from ...workspace.stamps import settled_stamp

_MAX_ASKED = 50  # paths on git's command line; past them, it is asked about all


class _Scan(NamedTuple):
    snapshot: Snapshot
    basis: object  # all besides the project's files that the state rests on
    state: State
    unlisted: Collection[str]  # tracked paths whose changes no snapshot shows


class Status:
    """Of one repository."""

    def __init__(self, top: str) -> None:
        self.repository = Repository(top)
        self._own_files: list[str] = []
        self._last: _Scan | None = None
        self._blobs: dict[str, bytes] = {}
        self._ignored: tuple[int, list[str]] | None = None

    async def state(self, ctx: Context) -> State:
        snapshot, repository, last = await ctx.snapshot(), self.repository, self._last
        if not is_inside(repository.top, snapshot.root):
            return await repository.state()
        self._own_files = self._own_files or await repository.own_files("index", "info/attributes")
        basis = ctx.workspace.tree.arrivals, [_stamp(path) for path in self._own_files]
        if last and last.basis == basis and (state := await self._updated(last, snapshot)):
            self._last = last._replace(snapshot=snapshot, state=state)
            return state
        state, tracked = await repository.state(), await repository.tracked()
        self._last = _Scan(snapshot, basis, state, tracked - snapshot.entries.keys() - snapshot.links.keys())
        return state

    async def _updated(self, last: _Scan, snapshot: Snapshot) -> State | None:
        """None if all must be scanned."""
        paths = set(last.unlisted)
        if snapshot is not last.snapshot:
            paths.update(await in_thread(snapshot.changes_since, last.snapshot), snapshot.links, last.snapshot.links)
        paths = {path for path in paths if is_inside(path, self.repository.top)}
        if len(paths) > _MAX_ASKED or any(os.path.basename(path) == ".gitattributes" for path in paths):
            return None
        now = await self.repository.state(paths) if paths else State(await self.repository.head())
        kept = {path: versions for path, versions in last.state.paths.items() if path not in paths}
        return State(now.head, kept | now.paths) if now.head == last.state.head else None

    async def blobs(self, ids: set[str]) -> dict[str, bytes]:
        """Those of the last call are kept."""
        if not ids <= (blobs := self._blobs).keys():
            blobs = self._blobs = await self.repository.blobs(ids)
        return blobs

    def ignored(self, arrivals: int) -> list[str]:
        """The outermost files and folders, relative to the top. Some may be gone. It belongs in a thread."""
        if not self._ignored or self._ignored[0] != arrivals:
            options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
            self._ignored = arrivals, list(fields(ask_git(self.repository.top, "ls-files", *options)))
        return self._ignored[1]


def _stamp(path: str) -> object:
    """That of a file which was only just written equals no other."""
    try:
        return settled_stamp(os.stat(path)) or object()
    except OSError:
        return None


class _Statuses(dict[str, Status]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()


def status_of(ctx: Context, top: str) -> Status:
    return ctx.workspace.service(_Statuses).setdefault(top, Status(top))
