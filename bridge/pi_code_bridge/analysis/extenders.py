"""From a type's name to the files that may extend it, without parsing any. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.source import Source
from ..syntax.base_text import possible_bases
from ..syntax.import_text import renamings
from ..workspace.context import Workspace
from ..workspace.files import Snapshot

_SCANS_BEFORE_TABLE = 6  # the table of all files costs as much as that many scans for one name


class Table(NamedTuple):
    extending: dict[str, list[Source]]
    other_names: dict[str, set[str]]


class Extenders:
    def __init__(self, workspace: Workspace) -> None:
        self._read: dict[str, tuple[Source, frozenset[str], frozenset[tuple[str, str]]]] = {}
        self._whole_table = lru_cache(maxsize=1)(self._table_of_all)
        self._scans_left = _SCANS_BEFORE_TABLE

    def files(self, snapshot: Snapshot, name: str) -> Iterator[tuple[str, Sequence[Source]]]:
        """For the name, and for each that an import or export gives it in turn."""
        for one in (names := [name]):
            table = self._table_with(snapshot, one)
            yield one, table.extending.get(one, ())
            names += sorted(table.other_names.get(one, set()).difference(names))

    def _table_with(self, snapshot: Snapshot, name: str) -> Table:
        if self._scans_left <= 0 or name == "default":  # which an import need not spell
            return self._whole_table(snapshot)
        self._scans_left -= 1
        return self._table_of(snapshot.containing(name.encode(errors="replace")).items)

    def _table_of_all(self, snapshot: Snapshot) -> Table:
        self._read = {path: known for path, known in list(self._read.items()) if path in snapshot.entries}
        return self._table_of(snapshot.sources(code=True).items)

    def _table_of(self, sources: Iterable[Source]) -> Table:
        table = Table(defaultdict(list), defaultdict(set))
        for source in sources:
            if (known := self._read.get(source.path)) is None or known[0] is not source:
                known = self._read[source.path] = source, possible_bases(source), renamings(source)
            for word in known[1]:
                table.extending[word].append(source)
            for name, other in known[2]:
                table.other_names[name].add(other)
        return table
