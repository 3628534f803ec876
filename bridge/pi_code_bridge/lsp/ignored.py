"""Source files that ignore rules hide from us, such as generated code. Servers import them all the same."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from ..workspace.listing import NEVER_LISTED
from ..workspace.tree import MAX_FILES, FileTree
from .selection import extension_of

_NOT_SOURCE_MARKERS = {"CACHEDIR.TAG", "pyvenv.cfg"}


class IgnoredTree(FileTree):
    """Lists the files with one of the extensions that `listed` leaves out, apart from caches and dependencies."""

    def __init__(self, listed: FileTree, extensions: Collection[str]) -> None:
        super().__init__(listed.root)
        self._listed = listed
        self._extensions = extensions

    def walk(self, tops: Collection[str] | None = None) -> Iterator[str]:
        listed = self._listed.snapshot().entries
        for path, is_folder in islice(everything(tops or [self.root]), MAX_FILES):
            if is_folder or (path not in listed and extension_of(path) in self._extensions):
                yield path


def everything(tops: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Shallow paths first, so that a limit cuts off the depths of some huge folder."""
    queue = [(top, os.path.isdir(top) and not os.path.islink(top)) for top in tops]
    for path, is_folder in queue:
        if os.path.basename(path) not in NEVER_LISTED:
            yield path, is_folder
            if is_folder:
                with suppress(OSError), os.scandir(path) as scan:
                    entries = list(scan)
                    if _NOT_SOURCE_MARKERS.isdisjoint(entry.name for entry in entries):
                        queue += [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]
