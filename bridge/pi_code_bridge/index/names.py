"""From a name to the files that may define it."""

from collections import defaultdict
from collections.abc import Iterable

from ..core.source import Source
from .record import Record

_BUCKET_MASK = 0xFFFF


class NameTable:
    """Holds no names, since a million of them would cost 200 MB: the caller checks each file's record."""

    def __init__(self) -> None:
        self._buckets: defaultdict[int, list[str]] = defaultdict(list)
        self._entered: dict[str, str] = {}

    def add(self, files: Iterable[tuple[Source, Record]]) -> None:
        """Nothing is ever removed, so the table also serves readers of an older index."""
        for source, record in files:
            if (before := self._entered.get(source.path, "")) != record.names:
                for name in set(record.names.split("\n")).difference(before.split("\n")):
                    self._buckets[hash(name) & _BUCKET_MASK].append(source.path)
                self._entered[source.path] = record.names

    def candidates(self, name: str) -> set[str]:
        return set(self._buckets.get(hash(name) & _BUCKET_MASK, ()))
