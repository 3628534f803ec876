"""Records on disk: one SQLite file for each project and kind. Any failure here costs time and nothing else."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Generic

import msgpack

from ..core.source import Source
from ..workspace.cache import evict, private_folder, project_key
from ..workspace.languages import component_name, language_of
from .kind import R, RecordKind

MAX_CACHE_BYTES = 1 << 30
_SETUP = """
PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, key BLOB, checksum INTEGER, record BLOB);
CREATE INDEX IF NOT EXISTS by_key ON files (key);
"""
_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL)


def _key(source: Source) -> bytes:
    language = language_of(source.path)
    return f"{source.digest} {language and language.name}{component_name(source.path)}".encode()


class Store(Generic[R]):
    """Found by content, but with one row for each path, so that it never outgrows the project."""

    def __init__(self, cache_dir: str, root: str, kind: RecordKind[R]) -> None:
        self._project = f"{project_key(root)}-{kind.name}"
        self._cache_dir = cache_dir
        self._kind = kind
        self._path = Path(cache_dir, "index", f"{self._project}-{kind.version}.db")

    def load(self, sources: Sequence[Source]) -> dict[Source, R]:
        records = {}

        def read(database: sqlite3.Connection) -> None:
            database.execute("BEGIN")
            for source in sources:
                key = _key(source)
                for checksum, data in database.execute("SELECT checksum, record FROM files WHERE key = ?", [key]):
                    # SQLite does not notice damage inside a value.
                    if isinstance(data, bytes) and checksum == zlib.crc32(data, zlib.crc32(key)):
                        records[source] = self._kind.record(*msgpack.unpackb(data))
                        break

        if sources:
            self._attempt(read)
        return records

    def save(self, records: Iterable[tuple[Source, R]]) -> None:
        packed = [(s.path, _key(s), msgpack.packb(record)) for s, record in records if self._kind.lasts(record)]
        rows = [(os.fsencode(path), key, zlib.crc32(data, zlib.crc32(key)), data) for path, key, data in packed]
        with suppress(OSError):
            private_folder(self._cache_dir, "index")
            self._path.touch(mode=0o600)
        self._attempt(lambda database: database.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", rows))

    def keep_only(self, paths: Container[str]) -> None:
        """Forgets deleted and newly ignored files, other versions, and the projects unused for longest."""

        def prune(database: sqlite3.Connection) -> None:
            stored = database.execute("SELECT path FROM files WHERE typeof(path) = 'blob'").fetchall()
            gone = [row for row in stored if os.fsdecode(row[0]) not in paths]
            database.executemany("DELETE FROM files WHERE path = ?", gone)

        self._attempt(prune)
        with suppress(OSError):
            os.utime(self._path)
            for other in set(self._path.parent.glob(f"{self._project}-*.db")) - {self._path}:
                other.unlink()
        in_use = {self._path, *self._path.parent.glob("*-journal")}
        evict(self._path.parent, max_bytes=MAX_CACHE_BYTES, keep=in_use)

    def _attempt(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """One transaction on a connection of its own, so threads and processes share nothing but the file."""
        if not os.path.exists(self._path):
            return
        try:
            uri = self._path.as_uri() + "?mode=rw"
            with closing(sqlite3.connect(uri, timeout=1, uri=True)) as database, database:
                database.executescript(_SETUP)
                work(database)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _NOT_DAMAGE:
                with suppress(OSError):
                    self._path.unlink()
