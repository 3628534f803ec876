"""A project's listing in the user's cache. Checking each path's stamp is several times faster than walking again."""

import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from .cache import evict, private_folder, project_key
from .stamps import Stamp

_FORMAT = 2
_KEPT = 30


class Listing(NamedTuple):
    outer_state: tuple[object, ...]
    checkouts: tuple[Any, ...]  # the fields of each
    files: dict[str, Stamp | None]
    folders: dict[str, Stamp | None]
    rules: dict[str, Stamp | None]
    hard_linked: tuple[str, ...]
    links: tuple[str, ...]


def _path(cache_dir: str, root: str) -> Path:
    return Path(cache_dir, "listings", f"{project_key(root)}-{_FORMAT}")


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
        with tempfile.NamedTemporaryFile(dir=private_folder(cache_dir, "listings"), delete=False) as draft:
            draft.write(zlib.crc32(data).to_bytes(4) + data)
        os.replace(draft.name, path)
        evict(path.parent, max_entries=_KEPT)
