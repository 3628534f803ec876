"""Code that a server reads and the project's listing leaves out: ignored files, packages and linked folders."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice

from ..workspace.files import Snapshot
from ..workspace.paths import holds_credentials, is_inside, is_installed
from ..workspace.tree import MAX_FILES, FileTree
from .adapters.base import Adapter
from .launch import extension_of

_NOT_SOURCE = {
    ".git",
    ".hg",
    ".svn",
    "__pycache__",
    ".cache",
    ".vite",
    ".vite-temp",
    ".tmp",
    ".svelte2tsx-language-server-files",
}
_NOT_SOURCE_MARKERS = {"CACHEDIR.TAG", "pyvenv.cfg"}
_MANIFESTS = (".json", ".toml", ".mod", ".pth")
_ARCHIVES = (".zip", ".crate", ".pack", ".jar")


class UnlistedTree(FileTree):
    """The files with one of the extensions that `listed` leaves out, and the project's that hold credentials."""

    def __init__(self, root: str, extensions: Collection[str], listed: FileTree) -> None:
        super().__init__(root)
        self.walked: set[str] = set()  # folders
        self.is_cut_short = False
        self.link_targets: set[str] = set()
        self._extensions = {*extensions, *_MANIFESTS}
        self._listed = listed

    def walk(self, tops: Collection[str] | None = None) -> Iterator[str]:
        listed = self._listed.snapshot()
        for count, (path, is_folder) in enumerate(_everything(tops or [self.root]), 1):
            self.is_cut_short |= count >= MAX_FILES
            if is_folder:
                self.walked.add(path)
                yield path
            elif self.root == listed.root and holds_credentials(path):
                yield path
            elif path not in listed.entries and path not in listed.links:
                is_code = extension_of(path) in self._extensions
                if os.path.islink(path) and (is_code or os.path.isdir(path)):
                    self.link_targets.add(os.path.realpath(path))
                elif is_code:
                    yield path


def _everything(tops: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Shallow paths first, so that the limit cuts off the depths of some huge folder."""
    queue = [(top, os.path.isdir(top) and not os.path.islink(top)) for top in tops]
    skipped = _NOT_SOURCE if any(map(is_installed, tops)) else {*_NOT_SOURCE, "node_modules"}
    wanted = (entry for entry in queue if os.path.basename(entry[0]) not in skipped)
    for path, is_folder in islice(wanted, MAX_FILES):
        yield path, is_folder
        if is_folder:
            with suppress(OSError), os.scandir(path) as scan:
                entries = list(scan)
                if _NOT_SOURCE_MARKERS.isdisjoint(entry.name for entry in entries):
                    queue += [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]


class Dependencies:
    """All folders beside the project that one server can read. No message makes every server read them again."""

    def __init__(self, server: Adapter, project: str, tree_of: Callable[[str], UnlistedTree]) -> None:
        self.named: set[str] = set()  # unlisted files that its answers have led to
        self.too_large: set[str] = set()  # folders whose depths are not watched
        self._server = server
        self._project = project
        self._tree_of = tree_of
        self._verified: dict[str, Snapshot] = {}

    def have_changed(self) -> bool:
        """Since the server started. Belongs in a thread."""
        server, seen = self._server, [os.path.realpath(self._server.launch.cache)]
        (ignored := self._tree_of(self._project)).snapshot()
        if ignored.is_cut_short:
            self.too_large.add(self._project)
        folders = (*server.launch.installed, *server.linked_folders(), *ignored.link_targets)
        queue = [*sorted(map(os.path.realpath, folders)), *self.named]
        for top in queue:
            is_listed = is_inside(top, self._project) and not is_installed(top[len(self._project) :])
            too_wide = is_inside(self._project, top) or is_inside(os.path.expanduser("~"), top)
            if is_listed or too_wide or any(is_inside(top, other) for other in seen):
                continue
            if os.path.isdir(top):
                if self._has_changed(top):
                    return True
                seen.append(top)
                queue += self._tree_of(top).link_targets
            elif server.is_older_than(top):
                return True
        stores = server.downloads if server.health or server.lacks_package else ()
        arrived = _everything([os.path.expanduser(os.path.expandvars(store)) for store in stores])
        return any(server.is_older_than(path) for path, _ in arrived if path.endswith(_ARCHIVES))

    def _has_changed(self, top: str) -> bool:
        is_newer = self._server.is_older_than
        now = (tree := self._tree_of(top)).snapshot()
        if tree.is_cut_short:
            self.too_large.add(top)
        if older := self._verified.get(top):
            changed = any(how == "deleted" or is_newer(path) for path, how in now.changes_since(older).items())
        else:  # only a folder's time shows a deletion before the first listing
            changed = any(map(is_newer, (*now.entries, *tree.walked)))
        if not changed:
            self._verified[top] = now
        return changed
