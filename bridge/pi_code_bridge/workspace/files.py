"""The project's files at one moment, each read on first need."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Source
from .languages import component_name, language_of
from .paths import below, is_inside, overlap
from .reading import BINARY, MAX_FILE_BYTES, UTF_16, Unreadable, read_source
from .stamps import Stamp
from .vocabulary import holding

MAX_TEXT_BYTES = 512 << 20
_KEPT_SCANS = 256

Change = Literal["created", "changed", "deleted"]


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
                self._content = read_source(self.path, self.size)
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
            gaps = [gap for gap in self.gaps if not gap.places or any(overlap(p, scope) for p in gap.places)]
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
        gaps = (_narrowed(gap, needle) if gap.detail == UTF_16 else gap for gap in found.gaps)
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
            leaving = {to for link, to in self.links.items() if is_inside(link, top) and not overlap(to, top)}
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
