"""Keeps what one server believes about files equal to what is on disk."""

import os
import weakref
from collections.abc import Container, Iterable, Mapping
from fnmatch import fnmatch
from typing import NamedTuple

from ..core.source import Source
from ..workspace.files import Change, Snapshot, Unreadable, read_source
from ..workspace.paths import is_inside
from ..workspace.tree import FileTree
from .client import Client, written_ns
from .framing import Json
from .positions import is_utf8, text_of, uri_of
from .presets import LANGUAGE_IDS
from .selection import extension_of

MAX_OPEN = 64  # between calls
_MAX_UNLISTED = 256
_EVENT_TYPES = {"created": 1, "changed": 2, "deleted": 3}


def on_disk(path: str) -> Source | None:
    try:
        return read_source(path)
    except Unreadable:
        return None


class Drift(NamedTuple):
    """How the disk differs from what the server was last told."""

    snapshot: Snapshot
    ignored: Snapshot | None
    events: dict[str, Change]
    contents: dict[str, Source | None]  # of the files that are open, or have to be
    times: dict[str, int | None]  # when each served file with an event was written
    pinned: list[str]  # files that the server cannot read for itself
    restart: bool  # more than messages can be trusted to convey


class Documents:
    def __init__(self, client: Client, tree: FileTree, ignored: FileTree) -> None:
        self.snapshot: Snapshot | None = None
        self.open: dict[str, Source] = {}  # least recently used first
        self.versions: dict[str, int] = {}
        self.unparsed: set[str] = set()  # sent, but perhaps not yet in the server's index
        self.header_changed = False  # so the other open files may be indexed against its old text
        self.unlisted: dict[str, int | None] = {}  # ignored or outside files that answers named, with their times
        self.vetted: dict[str, tuple[bytes, bool]] = {}  # whether the server checks a file with this opening comment
        self._client = client
        self._launch = launch = client.launch
        self._notify = client.connection.notify
        self._tree = tree
        self._ignored_tree = ignored
        self._ignored: Snapshot | None = None
        self._first_ignored: Snapshot | None = None
        self._first_call: weakref.ref[object] | None = None
        self._pinned: set[str] = set()
        self._version = 0
        self._times: dict[str, int | None] = {}
        self._unverified: set[str] = set()  # opened since the disk was last compared
        markers = [marker for group in launch.preset.roots for marker in group]
        names = (*markers, *launch.preset.project_files, *launch.preset.restart_on)
        self._project_names = {os.path.basename(name) for name in names}

    def content(self, path: str, snapshot: Snapshot | None = None) -> Source | None:
        """The file on disk, from the shared cache if it is listed there. Belongs in a thread."""
        snapshot = snapshot or self.snapshot
        if snapshot and (entry := snapshot.entries.get(path)):
            return content if isinstance(content := entry.content(), Source) else None
        return on_disk(path)

    def serves(self, path: str) -> bool:
        return extension_of(path) in self._launch.extensions

    def is_header(self, path: str) -> bool:
        return extension_of(path) in self._launch.preset.headers

    def outlived(self, call: object) -> bool:
        """Whether the server is older than the call. If not, all that it has read is fresh enough."""
        self._first_call = self._first_call or weakref.ref(call)
        return self._first_call() is not call

    def list_ignored(self) -> Snapshot:
        """Kept off the first call's path. Until it has run once, only a deleted ignored file can go unnoticed."""
        snapshot = self._ignored_tree.snapshot()
        self._first_ignored = self._first_ignored or snapshot
        return snapshot

    def _changes(self, snapshot: Snapshot, older: Snapshot | None) -> dict[str, Change]:
        if older:
            return snapshot.changes_since(older)
        # The server began to read before the first listing was made.
        since = self._client.started_ns
        recent = (path for path, entry in snapshot.entries.items() if not entry.stamp or max(entry.stamp[2:]) >= since)
        return {path: "created" for path in recent if self.serves(path) and self._client.is_older_than(path)}

    def drift(self, known: Snapshot | None = None, with_ignored: bool = False) -> Drift:
        """Reads the disk and tells the server nothing, so it may run in a thread that is abandoned."""
        # A call's own snapshot may be older than the one that a parallel call has already sent.
        snapshot = known if known and self.snapshot in (known, None) else self._tree.snapshot()
        events = self._changes(snapshot, self.snapshot)
        events |= {
            path: "deleted" if now is None else "changed"
            for path, then in self.unlisted.items()
            if (now := written_ns(path)) != then
        }
        recent = [] if self.snapshot else [path for path, entry in snapshot.entries.items() if entry.stamp is None]
        times = {path: written_ns(path) for path in (*events, *recent) if self.serves(path) or path in self.unlisted}
        events |= {path: "changed" for path, event in events.items() if event == "deleted" and times.get(path)}
        restart = self.snapshot is not None and any(self._reshapes_project(path) for path in events)
        suspects = [p for p in self.open if p in events or p in self._unverified or p not in snapshot.entries]
        # Even a server that follows file events may go by the mtime, which proves nothing.
        closed = [path for path in self._rewritten(events, times) if is_inside(path, self._launch.root)]
        if self._launch.preset.follows_disk:
            closed = [path for path in closed if events[path] == "changed"]
        restart |= self.snapshot is not None and len(closed) > MAX_OPEN
        pinned = self._undecodable(snapshot, events if self.snapshot else snapshot.entries)
        suspects += [*closed[:MAX_OPEN], *pinned]
        contents = {path: self.content(path, snapshot) for path in suspects}
        contents = {path: now for path, now in contents.items() if path not in self.open or now != self.open[path]}
        ignored = self.list_ignored() if with_ignored else self._ignored
        if ignored and (older := self._ignored or self._first_ignored) and ignored is not self._ignored:
            events = self._changes(ignored, older) | ({} if self._ignored else self._changes(older, None)) | events
        return Drift(snapshot, ignored, events, contents, times, pinned, restart)

    def _undecodable(self, snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
        if not self._launch.preset.utf8_only:
            return []
        sources = (self.content(p, snapshot) for p in paths if self.serves(p) and is_inside(p, self._launch.root))
        return [source.path for source in sources if source and not is_utf8(source.data)]

    def overtaken(self) -> list[str]:
        """The files whose change may have reached into an answer that was under way."""
        drift = self.drift()
        return self._rewritten(drift.events, drift.times) + [path for path in drift.contents if path in self.open]

    def _rewritten(self, events: Mapping[str, Change], times: Mapping[str, int | None]) -> list[str]:
        # Where the tree has to sweep, a file has events for as long as its times are too recent to trust.
        return [p for p in events if p in times and p not in self.open and times[p] != self._times.get(p, 0)]

    def _reshapes_project(self, path: str) -> bool:
        name, folder, root = os.path.basename(path), os.path.dirname(path), self._launch.root
        if not (is_inside(folder, root) or is_inside(root, folder)):
            return False
        if not any(fnmatch(name, pattern) for pattern in self._project_names):
            return False
        return not os.path.exists(path) or self._client.is_older_than(path)

    def catch_up(self, drift: Drift) -> None:
        self._times = drift.times if drift.snapshot is not self.snapshot else self._times | drift.times
        self.snapshot, self._ignored, self._unverified = drift.snapshot, drift.ignored, set()
        self._pinned = self._pinned.difference(drift.events).union(drift.pinned)
        self.unlisted |= {path: drift.times.get(path) for path in drift.events if path in self.unlisted}
        for path, source in drift.contents.items():
            if source is None:
                self.close(path)
        self._announce(drift.events)
        self.header_changed |= any(map(self.is_header, drift.events))
        for source in filter(None, drift.contents.values()):
            self.show(source)
            self.saved(source)

    def saved(self, source: Source) -> None:
        """Known servers need no such word, but some others act on nothing else."""
        if self._launch.preset.ready == "unknown" and self._client.can("textDocument/didSave"):
            self._notify("textDocument/didSave", {"textDocument": {"uri": uri_of(source.path)}})

    def _announce(self, events: Mapping[str, Change]) -> None:
        if events:
            changes = [{"uri": uri_of(path), "type": _EVENT_TYPES[event]} for path, event in events.items()]
            self._notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def show(self, source: Source, force: Json | None = None) -> None:
        """Makes this the file's content for the server. `force` sends it even if it is no news, with more params."""
        path = source.path
        known = self.open.pop(path, None)
        self.open[path] = source
        if known == source and force is None:
            return
        self._version += 1
        self.versions[path] = self._version
        self._unverified.add(path)
        self.unparsed.add(path)
        document = {"uri": uri_of(path), "version": self._version}
        if known is None:
            language = LANGUAGE_IDS.get(extension := extension_of(path), extension[1:])
            document |= {"languageId": language, "text": text_of(source)}
            self._notify("textDocument/didOpen", {"textDocument": document})
        else:
            self.header_changed |= self.is_header(path)
            change = {"textDocument": document, "contentChanges": [{"text": text_of(source)}]}
            self._notify("textDocument/didChange", change | (force or {}))

    def close(self, path: str) -> None:
        if self.open.pop(path, None):
            del self.versions[path]
            self.unparsed.discard(path)
            self._notify("textDocument/didClose", {"textDocument": {"uri": uri_of(path)}})

    def reopen(self, path: str) -> None:
        """Unlike a change, this makes the server read the file's headers before it answers."""
        shown = self.open[path]
        self.close(path)
        self.show(shown)

    def trim(self, spare: Container[str] = ()) -> None:
        for path in [path for path in self.open if path not in spare and path not in self._pinned][:-MAX_OPEN]:
            self.close(path)
        for path in list(self.unlisted)[:-_MAX_UNLISTED]:
            del self.unlisted[path]
