"""Keeps what one server believes about files equal to what is on disk."""

import os
from collections.abc import Container, Mapping
from fnmatch import fnmatch
from typing import NamedTuple

from ..core.source import Source
from ..workspace.files import Change, Snapshot, Unreadable, read_source
from ..workspace.paths import is_inside
from ..workspace.tree import FileTree
from .client import Client
from .framing import Json
from .positions import text_of, uri_of
from .presets import LANGUAGE_IDS
from .selection import extension_of

MAX_OPEN = 64  # between calls
_MAX_UNLISTED = 256
_CLOCK_SLACK_NS = 20_000_000  # a file's times come from a coarser clock than ours
_EVENT_TYPES = {"created": 1, "changed": 2, "deleted": 3}


def on_disk(path: str) -> Source | None:
    try:
        return read_source(path)
    except Unreadable:
        return None


def written_ns(path: str) -> int | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return max(status.st_mtime_ns if os.name == "nt" else 0, status.st_ctime_ns)


class Drift(NamedTuple):
    """How the disk differs from what the server was last told."""

    snapshot: Snapshot
    events: dict[str, Change]
    contents: dict[str, Source | None]  # of the files that are open, or have to be
    times: dict[str, int | None]  # when each served file with an event was written
    restart: bool  # more than messages can be trusted to convey


class Documents:
    def __init__(self, client: Client) -> None:
        self.snapshot: Snapshot | None = None
        self.open: dict[str, Source] = {}  # least recently used first
        self.versions: dict[str, int] = {}
        self.unparsed: set[str] = set()  # sent, but perhaps not yet in the server's index
        self.unlisted: dict[str, int | None] = {}  # ignored or outside files that answers named, with their times
        self._client = client
        self._launch = launch = client.launch
        self._notify = client.connection.notify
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

    def written_since_start(self, path: str) -> bool:
        return (written_ns(path) or 0) >= self._client.started_ns - _CLOCK_SLACK_NS

    def serves(self, path: str) -> bool:
        return extension_of(path) in self._launch.extensions

    def drift_since(self, tree: FileTree, known: Snapshot | None = None) -> Drift:
        """Reads the disk and changes nothing here, so it may run in a thread that is abandoned."""
        snapshot = known if known and self.snapshot in (known, None) else tree.snapshot()
        events = snapshot.changes_since(self.snapshot or snapshot)
        events |= {
            path: "deleted" if now is None else "changed"
            for path, then in self.unlisted.items()
            if (now := written_ns(path)) != then
        }
        recent = [] if self.snapshot else [path for path, entry in snapshot.entries.items() if entry.stamp is None]
        times = {path: written_ns(path) for path in (*events, *recent) if self.serves(path) or path in self.unlisted}
        # The server began to read before the first listing was made.
        events |= {path: "changed" for path in recent if path in times and self.written_since_start(path)}
        restart = any(self._reshapes_project(path) for path in events)
        suspects = [p for p in self.open if p in events or p in self._unverified or p not in snapshot.entries]
        if not self._launch.preset.follows_disk:
            closed = [path for path in self._rewritten(events, times) if is_inside(path, self._launch.root)]
            restart |= len(closed) > MAX_OPEN
            suspects += closed[:MAX_OPEN]
        contents = {path: self.content(path, snapshot) for path in suspects}
        contents = {path: now for path, now in contents.items() if path not in self.open or now != self.open[path]}
        return Drift(snapshot, events, contents, times, restart)

    def overtaken_since(self, tree: FileTree) -> list[str]:
        """The files whose change may have reached into an answer that was under way."""
        drift = self.drift_since(tree)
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
        return not os.path.exists(path) or self.written_since_start(path)

    def catch_up(self, drift: Drift) -> None:
        self._times = drift.times if drift.snapshot is not self.snapshot else self._times | drift.times
        self.snapshot, self._unverified = drift.snapshot, set()
        self.unlisted |= {path: drift.times.get(path) for path in drift.events if path in self.unlisted}
        for path, source in drift.contents.items():
            if source is None:
                self.close(path)
        self.announce(drift.events)
        for source in filter(None, drift.contents.values()):
            self.show(source)
            self.saved(source)

    def saved(self, source: Source) -> None:
        """Known servers need no such word, but some others act on nothing else."""
        if self._launch.preset.ready == "unknown" and self._client.can("textDocument/didSave"):
            self._notify("textDocument/didSave", {"textDocument": {"uri": uri_of(source.path)}})

    def announce(self, events: Mapping[str, Change]) -> None:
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
            change = {"textDocument": document, "contentChanges": [{"text": text_of(source)}]}
            self._notify("textDocument/didChange", change | (force or {}))

    def close(self, path: str) -> None:
        if self.open.pop(path, None):
            del self.versions[path]
            self.unparsed.discard(path)
            self._notify("textDocument/didClose", {"textDocument": {"uri": uri_of(path)}})

    def trim(self, spare: Container[str] = ()) -> None:
        for path in [path for path in self.open if path not in spare][:-MAX_OPEN]:
            self.close(path)
        for path in list(self.unlisted)[:-_MAX_UNLISTED]:
            del self.unlisted[path]
