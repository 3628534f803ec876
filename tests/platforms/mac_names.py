"""`mac_names.py DISK MOUNT`: shows DISK at MOUNT with APFS's rules for names.

Names match whatever their case or Unicode normalisation, and keep the spelling that they were made with.
"""

import errno
import os
import sys
import unicodedata

from fusepy import FUSE, FuseOSError, Operations

_STAT = ("st_mode", "st_ino", "st_nlink", "st_uid", "st_gid", "st_size")


def folded(name):
    return unicodedata.normalize("NFD", name).casefold()


def stored_name(folder, name):
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return next((stored for stored in names if folded(stored) == folded(name)), name)


class MacNames(Operations):
    use_ns = True

    def __init__(self, disk):
        self.disk = disk

    def stored(self, path):
        found = self.disk
        for name in filter(None, path.split("/")):
            found = os.path.join(found, stored_name(found, name))
        return found

    def getattr(self, path, fh=None):
        stat = os.lstat(self.stored(path))
        times = {"st_atime": stat.st_atime_ns, "st_mtime": stat.st_mtime_ns, "st_ctime": stat.st_ctime_ns}
        return {field: getattr(stat, field) for field in _STAT} | times

    def access(self, path, mode):
        if not os.access(self.stored(path), mode):
            raise FuseOSError(errno.EACCES)

    def readdir(self, path, fh):
        return [".", "..", *os.listdir(self.stored(path))]

    def rename(self, old, new):
        source, target = self.stored(old), self.stored(new)
        if source == target:  # only the spelling changes
            target = os.path.join(os.path.dirname(target), os.path.basename(new))
        os.rename(source, target)

    def open(self, path, flags):
        return os.open(self.stored(path), flags)

    def create(self, path, mode):
        return os.open(self.stored(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def release(self, path, fh):
        os.close(fh)

    def truncate(self, path, length, fh=None):
        os.truncate(self.stored(path), length)

    def utimens(self, path, times=None):
        os.utime(self.stored(path), ns=times)

    def chmod(self, path, mode):
        os.chmod(self.stored(path), mode)

    def chown(self, path, uid, gid):
        os.lchown(self.stored(path), uid, gid)

    def mkdir(self, path, mode):
        os.mkdir(self.stored(path), mode)

    def rmdir(self, path):
        os.rmdir(self.stored(path))

    def unlink(self, path):
        os.unlink(self.stored(path))

    def link(self, new, old):
        os.link(self.stored(old), self.stored(new))

    def symlink(self, path, target):
        os.symlink(target, self.stored(path))

    def readlink(self, path):
        return os.readlink(self.stored(path))


if __name__ == "__main__":
    # The kernel would otherwise keep a separate, stale entry for each spelling of a name.
    uncached = {"attr_timeout": 0, "entry_timeout": 0, "negative_timeout": 0}
    FUSE(MacNames(sys.argv[1]), sys.argv[2], nothreads=True, use_ino=True, hard_remove=True, **uncached)
