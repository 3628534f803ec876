"""Change events that are provably complete, where the system can give them.

Linux queues an inotify event inside the system call that writes, so emptying the queue is a barrier: every write that
has finished is in it. That holds only for local file systems. Everywhere else the tree falls back on a sweep.
"""

import os
import sys

from .paths import is_inside

_LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}


class Watcher:
    """Watches folders one by one, so ignored ones cost nothing. Raises OSError where it cannot be trusted."""

    def __init__(self, root: str) -> None:
        if sys.platform != "linux" or not _is_local(root):
            raise OSError("no reliable change events here")
        from inotify_simple import INotify, flags

        self._inotify = INotify()
        self._mask = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR
        self._lost = flags.Q_OVERFLOW | flags.UNMOUNT
        self._removed = flags.IGNORED
        self._folders: dict[int, str] = {}

    def add(self, folder: str) -> None:
        self._folders[self._inotify.add_watch(folder, self._mask)] = folder

    def drain(self) -> set[str] | None:
        """Paths touched since the last call, or None if events were lost."""
        touched = set()
        for event in self._inotify.read(timeout=0):
            if event.mask & self._lost:
                return None
            if event.mask & self._removed:
                self._folders.pop(event.wd, None)
            elif event.name and event.wd in self._folders:
                touched.add(os.path.join(self._folders[event.wd], event.name))
        return touched

    def close(self) -> None:
        self._inotify.close()


def _is_local(root: str) -> bool:
    with open("/proc/self/mounts", errors="surrogateescape") as table:
        mounts = {point.replace("\\040", " "): kind for _, point, kind, *_ in map(str.split, table)}
    holder = max((point for point in mounts if is_inside(root, point)), key=len, default=None)
    # A mount below the root may be a single file, whose writes its folder never hears of.
    nested = any(point != root and is_inside(point, root) for point in mounts)
    return holder is not None and mounts[holder] in _LOCAL_FILE_SYSTEMS and not nested
