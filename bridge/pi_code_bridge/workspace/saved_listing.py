"""A project's listing in the user's cache. Checking each path's stamp is several times faster than walking again."""

import hashlib
import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgpack

from .files import Stamp

_FORMAT = 1
_KEPT = 30


class Listing(NamedTuple):
    outer_state: tuple[object, ...]
    files: dict[str, Stamp | None]
    folders: dict[str, Stamp | None]
    rules: dict[str, Stamp | None]
    hard_linked: tuple[str, ...]


def _path(cache_dir: str, root: str) -> Path:
    return Path(cache_dir, "listings", hashlib.sha256(b"%d %s" % (_FORMAT, os.fsencode(root))).hexdigest()[:16])


def load(cache_dir: str, root: str) -> Listing | None:
    with suppress(OSError):
        data = (path := _path(cache_dir, root)).read_bytes()
        if data[:4] == zlib.crc32(data[4:]).to_bytes(4):
            os.utime(path)
            return Listing(*msgpack.unpackb(data[4:], use_list=False))
    return None


def save(cache_dir: str, root: str, listing: Listing) -> None:
    """Also forgets the projects unused for longest. Any failure costs time and nothing else."""
    with suppress(OSError, OverflowError, UnicodeError):
        data, path = msgpack.packb(listing), _path(cache_dir, root)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(zlib.crc32(data).to_bytes(4) + data)
        os.replace(draft.name, path)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()
