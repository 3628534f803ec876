"""Which paths move where, and the project as it is afterwards."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...core.gaps import Gap
from ...core.source import Source
from ...core.symbols import Facts
from ...workspace.files import Entry, Snapshot
from ...workspace.paths import is_inside


class _Planned(Entry):
    __slots__ = ()

    def __init__(self, source: Source) -> None:
        super().__init__(source.path, len(source.data))
        self._content = source


def with_files(snapshot: Snapshot, present: Iterable[Source], absent: Iterable[str] = ()) -> Snapshot:
    entries = dict(snapshot.entries)
    for path in absent:
        entries.pop(path, None)
    entries |= {source.path: _Planned(source) for source in present}
    return snapshot.with_entries(entries)


@dataclass
class Moves:
    before: Snapshot
    after: Snapshot
    facts: Callable[[Source], Facts]
    old: str  # the file or folder that was asked for
    new: str
    files: Mapping[str, str]  # each file that moves
    gaps: list[Gap] = field(default_factory=list)  # what cannot be made right
    notes: list[str] = field(default_factory=list)
    ahead: Sequence[Source] = ()  # files with the renames that the move depends on

    @property
    def is_folder(self) -> bool:
        return self.old not in self.files

    def of(self, path: str) -> str:
        """Where a file or folder is afterwards."""
        if self.is_folder and is_inside(path, self.old):
            return self.new + path[len(self.old) :]
        return self.files.get(path, path)

    def exists(self, path: str) -> bool:
        return is_inside(path, self.before.root) and os.path.lexists(path)

    def source(self, path: str) -> Source | None:
        content = self.before.entries[path].content() if path in self.before.entries else None
        return content if isinstance(content, Source) else None


def gathered(gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    """One of each kind and subject, with all the places."""
    places: dict[Gap, dict[str, None]] = {}
    for gap in gaps:
        places.setdefault(gap._replace(places=()), {}).update(dict.fromkeys(gap.places))
    return tuple(gap._replace(places=tuple(found)) for gap, found in places.items())
