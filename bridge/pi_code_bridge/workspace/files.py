"""Reading files, one at a time or as a snapshot of the project."""

import io
import os
import stat
import threading
import time
import tokenize
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, lookup
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..core.errors import BridgeError
from ..core.found import Found
from ..core.gaps import Gap
from ..core.notebook import read_notebook
from ..core.source import Source
from .languages import component_name, family_of, is_notebook, language_of
from .paths import below, is_inside
from .vocabulary import holding

MAX_FILE_BYTES = 16 << 20
MAX_TEXT_BYTES = 512 << 20
_BLOCK_BYTES = 8192
_KEPT_SCANS = 256
_SETTLED_NS = 2_000_000_000
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)  # a FIFO must not block

Stamp = tuple[int, int, int, int]  # inode, size, mtime, ctime: it differs after any write
Change = Literal["created", "changed", "deleted"]


class Unreadable(BridgeError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"Cannot read {path}: {reason}.")
        self.gap = Gap("files_not_read", (path,), detail=reason)
        self.reason = reason


BINARY = "binary file"
_UTF_16 = "UTF-16 text; save it as UTF-8"


def read_source(path: str) -> Source:
    """The text file as it is on disk now."""
    try:
        return source_of(path, _stored(path))
    except OSError as error:
        raise Unreadable(path, (error.strerror or str(error)).lower()) from None


def _stored(path: str) -> bytes:
    """Without a file object, which would double the time that a project takes to read."""
    file = os.open(path, _OPEN_FLAGS)
    try:
        status = os.fstat(file)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(path, "is a directory" if stat.S_ISDIR(status.st_mode) else "not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            if b"\0" in (head := os.read(file, _BLOCK_BYTES)):
                return head
            raise Unreadable(path, f"over the limit of {MAX_FILE_BYTES >> 20} MB")
        data = os.read(file, status.st_size + 1)
        while len(data) != status.st_size and (more := os.read(file, _BLOCK_BYTES)):
            data += more
        return data
    finally:
        os.close(file)


def source_of(path: str, stored: bytes) -> Source:
    """The text that a file's bytes stand for."""
    if b"\0" in stored:
        utf16 = stored.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        raise Unreadable(path, _UTF_16 if utf16 else BINARY)
    if is_notebook(path) and (notebook := read_notebook(stored)):
        return Source(path, notebook.text, notebook=notebook)
    if not (encoding := _declared_encoding(path, stored)):
        return Source(path, stored)
    with suppress(UnicodeError, LookupError):
        if (text := stored.decode(encoding)).encode(encoding) == stored:
            return Source(path, text.encode(), encoding)
    raise Unreadable(path, f"it does not convert from {encoding} and back")


def _declared_encoding(path: str, stored: bytes) -> str:
    """That of a Python file's `coding:` line, unless it is UTF-8."""
    if b"coding" not in (head := stored[:1024]) or family_of(path) != "python":
        return ""
    try:
        # Python itself allows the declared encoding in these first lines, but `tokenize` does not.
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head.decode("ascii", "backslashreplace").encode()).readline)
    except SyntaxError:
        return ""
    except LookupError:
        raise Unreadable(path, "it does not convert from its declared encoding") from None
    return "" if lookup(encoding).name.startswith("utf-8") else encoding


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


class Entry:
    """A listed file. It is replaced whenever the file may have changed, and read on first need."""

    __slots__ = ("_content", "language", "path", "size", "stamp")

    def __init__(self, path: str, size: int, stamp: Stamp | None = None) -> None:
        self.path = path
        self.size = size
        self.stamp = stamp
        self.language = language_of(path)
        self._content: Source | str | None = None

    def content(self) -> Source | str:
        """The text, or the reason why there is none."""
        if self._content is None:
            try:
                self._content = read_source(self.path)
            except Unreadable as error:
                self._content = error.reason
        return self._content


@dataclass(eq=False, repr=False)
class Snapshot:
    """The project's files, apart from ignored ones, at one moment. Methods that read belong in a thread."""

    root: str
    entries: dict[str, Entry]
    gaps: tuple[Gap, ...]
    links: dict[str, str] = field(default_factory=dict)  # each symlink, with the real path that it leads to
    narrow: Callable[["Snapshot", str], "Snapshot"] | None = None  # set where the root is no project

    def __post_init__(self) -> None:
        self._sources: dict[tuple[str | None, bool], Found[Source]] = {}
        self._containing: dict[tuple[object, ...], Found[Source]] = {}
        self._reaches: dict[str, Snapshot] = {}
        self._reading = threading.Lock()  # two threads would keep pace, and read each file twice

    def project_path(self, path: str) -> str:
        return below(path, self.root)

    def changes_since(self, older: "Snapshot") -> dict[str, Change]:
        if older is self:
            return {}
        before = older.entries
        changes: dict[str, Change] = {
            path: "changed" if path in before else "created"
            for path, entry in self.entries.items()
            if before.get(path) is not entry
        }
        return changes | dict.fromkeys(before.keys() - self.entries.keys(), "deleted")

    def sources(self, scope: str | None = None, family: str | None = None, code: bool = False) -> Found[Source]:
        """Text files in a file or folder: of one language family, of any language (`code`), or all of them."""
        if scope is not None and not is_inside(self.root, scope):
            tops = self.tops_of(scope)
            prefixes = tuple(top + os.sep for top in tops)
            inside = [entry for path, entry in self.entries.items() if path.startswith(prefixes) or path in tops]
            gaps = [gap for gap in self.gaps if not gap.places or any(_overlap(p, scope) for p in gap.places)]
            if not inside:
                gaps.append(Gap("scope_not_listed", (scope,)))
            return self._load(inside, family, code, gaps)
        if (family, code) not in self._sources:
            with self._reading:
                if (family, code) not in self._sources:
                    self._sources[family, code] = self._load(self.entries.values(), family, code, self.gaps)
        return self._sources[family, code]

    def containing(
        self, needle: bytes, scope: str | None = None, family: str | None = None, code: bool = True
    ) -> Found[Source]:
        """Those of `sources` in which the bytes occur, and the components of that name."""
        if known := self._containing.get(key := (needle, scope, family, code)):
            return known
        found, named = self.sources(scope, family, code), self._components.get(needle, ())
        sources = holding(found.items, needle)
        if named:
            paths = {source.path for source in sources}.union(named)
            sources = [source for source in found.items if source.path in paths]
        gaps = (_narrowed(gap, needle) if gap.detail == _UTF_16 else gap for gap in found.gaps)
        if len(self._containing) >= _KEPT_SCANS:
            self._containing.clear()
        return self._containing.setdefault(key, Found(sources, tuple(filter(None, gaps))))

    @cached_property
    def _components(self) -> dict[bytes, set[str]]:
        paths = defaultdict(set)
        for path, entry in self.entries.items():
            if entry.language and entry.language.component:
                paths[component_name(path).encode(errors="replace")].add(path)
        return paths

    def tops_of(self, scope: str) -> list[str]:
        """The scope, and the places that symlinks in it lead to."""
        tops = [scope]
        for top in tops:
            # A link to a folder above it is a cycle.
            leaving = {to for link, to in self.links.items() if is_inside(link, top) and not _overlap(to, top)}
            tops += sorted(leaving.difference(tops))
        return tops

    def aliases_of(self, path: str) -> list[str]:
        """The other paths by which a program may have reached a file, through one symlink."""
        return [link + path[len(target) :] for link, target in self.links.items() if is_inside(path, target)]

    def reach_of(self, path: str) -> "Snapshot":
        """The files that can see this one. That is all of them, unless the root only holds separate projects."""
        if self.narrow and path not in self._reaches:
            self._reaches[path] = self.narrow(self, path)
        return self._reaches.get(path, self)

    def with_entries(self, entries: dict[str, Entry]) -> "Snapshot":
        return Snapshot(self.root, entries, self.gaps, self.links)

    def _load(self, entries: Iterable[Entry], family: str | None, code: bool, gaps: Iterable[Gap]) -> Found[Source]:
        if family or code:
            entries = [e for e in entries if e.language and family in (None, e.language.family)]
        sources, left_out, room = [], defaultdict(list), MAX_TEXT_BYTES
        for entry in entries:
            content = (
                entry.content()
                if room > 0
                else f"past the limit of {MAX_TEXT_BYTES >> 20} MB of text; give a folder as the scope"
            )
            if isinstance(content, Source):
                sources.append(content)
                room -= entry.size
            elif content != BINARY or entry.language:
                left_out[content].append(entry.path)
        unread = (Gap("files_not_read", tuple(paths), detail=reason) for reason, paths in left_out.items())
        return Found(sources, (*gaps, *unread))


def _narrowed(gap: Gap, needle: bytes) -> Gap | None:
    """A UTF-16 file is left out, which matters only if it has the text."""
    text = needle.decode(errors="replace")
    places = tuple(path for path in gap.places if _may_hold(path, (text.encode("utf-16-le"), text.encode("utf-16-be"))))
    return gap._replace(places=places) if places else None


def _may_hold(path: str, spellings: Iterable[bytes]) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        stored = file.read(MAX_FILE_BYTES)
        return len(stored) == MAX_FILE_BYTES or any(spelling in stored for spelling in spellings)
    return True


def _overlap(path: str, other: str) -> bool:
    return is_inside(path, other) or is_inside(other, path)
