"""Tells from a file's status whether it may have been written."""

import os
import time
import zlib

_SETTLED_NS = 2_000_000_000

Stamp = tuple[int, int, int, int]  # inode, size, mtime, ctime: it differs after any write


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def settled_stamp(status: os.stat_result) -> Stamp | None:
    """None while a write in the same clock tick could still hide."""
    recent = abs(time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns)) < _SETTLED_NS
    return None if recent else stamp_of(status)


def stamp_at(path: str) -> Stamp | None:
    """Of a file or folder, through symlinks. None if nothing is there."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return None


def written_ns(stamp: Stamp) -> int:
    """When the file was last written or put in place. On Windows, ctime is when it was created."""
    return max(stamp[2:]) if os.name == "nt" else stamp[3]


def checksum(stamp: Stamp) -> int:
    """The form of a stamp that session files hold."""
    return zlib.crc32(b"%d %d %d" % stamp[1:])
