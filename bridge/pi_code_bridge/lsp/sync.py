"""Keeps what one server believes about files equal to what is on disk."""

import os
import weakref
from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from ..core.source import Source
from ..workspace.files import Change, Snapshot
from ..workspace.paths import is_inside, overlap
from ..workspace.reading import on_disk
from ..workspace.stamps import Stamp, stamp_at, written_ns
from ..workspace.tree import FileTree
from .adapters.base import Adapter
from .positions import is_utf8
from .unlisted import Dependencies, UnlistedTree

MAX_OPEN = 64  # between calls


class Drift(NamedTuple):
    """How the disk differs from what the server was last told."""

    snapshot: Snapshot
    ignored: Snapshot | None
    events: dict[str, Change]
    contents: dict[str, Source | None]  # of the files that are open, or have to be
    stamps: dict[str, Stamp | None]  # of each served file with an event
    pinned: list[str]  # files that the server cannot read for itself
    restart: bool  # more than messages can be trusted to convey


class Sync:
    def __init__(self, server: Adapter, tree: FileTree, unlisted: Callable[[str], UnlistedTree]) -> None:
        self.server = server
        self.snapshot: Snapshot | None = None
        self.vetted: dict[str, tuple[bytes, bool]] = {}  # whether the server found the error in this trial text
        self.tried: set[str] = set()  # new files that it was shown, and may since have found on disk by itself
        self.ignored_tree = unlisted(tree.root)
        self._tree = tree
        self.dependencies = Dependencies(server, tree.root, unlisted)
        self._ignored: Snapshot | None = None
        self._first_ignored: Snapshot | None = None
        self._may_miss_deletion = False  # a folder changed between the server's start and that listing
        self._calls: weakref.WeakSet[object] = weakref.WeakSet()  # for which the unlisted files were looked at
        self._pinned: set[str] = set()
        self._stamps: dict[str, Stamp | None] = {}
        self._verified_version = 0  # documents up to this version have been compared with the disk

    def content(self, path: str, snapshot: Snapshot | None = None) -> Source | None:
        """The file on disk, from the shared cache if it is listed there. Belongs in a thread."""
        snapshot = snapshot or self.snapshot
        if snapshot and (entry := snapshot.entries.get(path)):
            return content if isinstance(content := entry.content(), Source) else None
        return on_disk(path)

    def list_unlisted(self) -> tuple[Snapshot, bool]:
        """The ignored files, and whether they or a dependency call for a restart."""
        snapshot = self.ignored_tree.snapshot()
        if not self._first_ignored:
            self._may_miss_deletion = any(map(self.server.is_older_than, self.ignored_tree.walked.copy()))
            self._first_ignored = snapshot
        return snapshot, self._may_miss_deletion or self.dependencies.have_changed()

    def _changes(self, snapshot: Snapshot, older: Snapshot | None) -> dict[str, Change]:
        if older:
            return snapshot.changes_since(older)
        # The server began to read before the first listing was made.
        server = self.server
        recent = (p for p, e in snapshot.entries.items() if not e.stamp or written_ns(e.stamp) >= server.started_ns)
        return {path: "created" for path in recent if server.serves(path) and server.is_older_than(path)}

    def drift(self, call: object, known: Snapshot | None = None) -> Drift:
        """Reads the disk and tells the server nothing, so it may run in a thread that is abandoned."""
        server = self.server
        # A call's own snapshot may be older than the one that a parallel call has already sent.
        snapshot = known if known and self.snapshot in (known, None) else self._tree.snapshot()
        events = _with_aliases(self._changes(snapshot, self.snapshot), snapshot)
        recent = [] if self.snapshot else [path for path, entry in snapshot.entries.items() if entry.stamp is None]
        stamps = {path: stamp_at(path) for path in (*events, *recent) if server.serves(path)}
        events |= {path: "changed" for path, event in events.items() if event == "deleted" and stamps.get(path)}
        # Even a server that follows file events may go by the mtime, which proves nothing.
        closed = [path for path in self._rewritten(events, stamps) if is_inside(path, server.launch.root)]
        if server.follows_disk:
            closed = [path for path in closed if events[path] == "changed"]
        pinned = self._undecodable(snapshot, events if self.snapshot else snapshot.entries)
        unverified = {path for path, version in server.versions.items() if version > self._verified_version}
        suspects = [
            path for path in server.open if path in events or path in unverified or path not in snapshot.entries
        ]
        contents = {path: self.content(path, snapshot) for path in (*suspects, *closed[:MAX_OPEN], *pinned)}
        contents = {path: now for path, now in contents.items() if path not in server.open or now != server.open[path]}
        ignored, restart = self._ignored, False
        if self.snapshot:
            restart = len(closed) > MAX_OPEN or any(map(self._reshapes_project, events))
            restart |= snapshot.links != self.snapshot.links
        if self.snapshot and not restart and call not in self._calls:
            ignored, restart = self.list_unlisted()
            since_first = self._changes(ignored, self._ignored or self._first_ignored)
            before_first = {} if self._ignored else self._changes(self._first_ignored or ignored, None)
            events = _with_aliases(before_first | since_first, snapshot) | events
            restart |= any(server.is_outdated_by(path) and self._is_news(path) for path in since_first)
        if server.follows_disk and call not in self._calls:
            events |= {path: "deleted" for path in self.tried.copy() if not os.path.exists(path)}
        if self.snapshot and not server.heeds_events:
            restart |= any(self._cannot_be_shown(path, contents) for path in events if server.serves(path))
        # An ignored file can go before we know of it, so the walk is put off only where a restart is cheap.
        if not self.snapshot and (self.ignored_tree.walked or not server.starts_quickly):
            self._first_ignored = self.ignored_tree.snapshot()
        return Drift(snapshot, ignored, events, contents, stamps, pinned, restart)

    def _cannot_be_shown(self, path: str, contents: Mapping[str, Source | None]) -> bool:
        if not os.path.exists(path):
            return True
        return path not in contents and path not in self.server.open and self.server.is_older_than(path)

    def _undecodable(self, snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
        server = self.server
        if not server.utf8_only:
            return []
        sources = (self.content(p, snapshot) for p in paths if server.serves(p) and is_inside(p, server.launch.root))
        return [source.path for source in sources if source and not is_utf8(source)]

    def overtaken(self, call: object) -> list[str]:
        """The files whose change may have reached into an answer that was under way."""
        drift = self.drift(call)
        reopened = [path for path in drift.contents if path in self.server.open]
        return [*self._rewritten(drift.events, drift.stamps), *reopened, *self.differing(self.snapshot, drift.snapshot)]

    def differing(self, older: Snapshot | None, newer: Snapshot | None) -> dict[str, bytes]:
        """The served files whose text is not the same in both, each with all that it holds in either."""
        texts = {}
        if older and newer and older.root == newer.root:
            for path in filter(self.server.serves, newer.changes_since(older)):
                before, after = (self.content(path, s) if path in s.entries else None for s in (older, newer))
                if before != after:
                    texts[path] = b"\n".join(source.data for source in (before, after) if source)
        return texts

    def _rewritten(self, events: Mapping[str, Change], stamps: Mapping[str, Stamp | None]) -> list[str]:
        # Where the tree has to sweep, a file has events for as long as its times are too recent to trust.
        closed = (path for path in events if path in stamps and path not in self.server.open)
        return [path for path in closed if stamps[path] != self._stamps.get(path, 0)]

    def _reshapes_project(self, path: str) -> bool:
        launch, (folder, name) = self.server.launch, os.path.split(path)
        is_named = overlap(folder, launch.root) and launch.preset.is_shaped_by(name)
        return (is_named or self.server.is_outdated_by(path)) and self._is_news(path)

    def _is_news(self, path: str) -> bool:
        return not os.path.exists(path) or self.server.is_older_than(path)

    def catch_up(self, call: object, drift: Drift) -> None:
        server = self.server
        self._calls.add(call)
        self.tried.difference_update(drift.events)
        self._stamps = drift.stamps if drift.snapshot is not self.snapshot else self._stamps | drift.stamps
        self.snapshot, self._ignored, self._verified_version = drift.snapshot, drift.ignored, server.last_version
        self._pinned = self._pinned.difference(drift.events).union(drift.pinned)
        for path, source in drift.contents.items():
            if source is None:
                server.close(path)
        server.announce(drift.events)
        for source in filter(None, drift.contents.values()):
            server.show(source)
            server.saved(source.path)

    def trim(self, spare: Container[str] = ()) -> None:
        for path in [path for path in self.server.open if path not in spare and path not in self._pinned][:-MAX_OPEN]:
            self.server.close(path)


def _with_aliases(events: dict[str, Change], snapshot: Snapshot) -> dict[str, Change]:
    """A server takes a path through a symlink for another file."""
    return {alias: event for path, event in events.items() for alias in (path, *snapshot.aliases_of(path))}
