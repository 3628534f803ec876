"""From a type's name to the files that may extend it, without parsing any. It belongs in a thread."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ..core.source import Source
from ..syntax.surroundings import possible_bases
from ..workspace.context import Workspace
from ..workspace.files import Snapshot

_SCANS_BEFORE_TABLE = 6  # the table of all files costs as much as that many scans for one name


class Extenders:
    def __init__(self, workspace: Workspace) -> None:
        self._words: dict[str, tuple[Source, frozenset[str]]] = {}
        self._table = lru_cache(maxsize=1)(self._table_of)
        self._scans_left = _SCANS_BEFORE_TABLE

    def files(self, snapshot: Snapshot, name: str) -> Sequence[Source]:
        if self._scans_left <= 0:
            return self._table(snapshot).get(name, ())
        self._scans_left -= 1
        return [one for one in snapshot.containing(name.encode(errors="replace")).items if name in self._bases(one)]

    def _table_of(self, snapshot: Snapshot) -> dict[str, list[Source]]:
        files, sources = defaultdict(list), snapshot.sources(code=True).items
        for source in sources:
            for word in self._bases(source):
                files[word].append(source)
        self._words = {path: known for path, known in list(self._words.items()) if path in snapshot.entries}
        return files

    def _bases(self, source: Source) -> frozenset[str]:
        was, words = self._words.get(source.path, (None, frozenset()))
        if was is not source:
            self._words[source.path] = source, (words := possible_bases(source))
        return words
